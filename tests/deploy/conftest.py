from pathlib import Path

import pandas as pd
import pytest

from tests.cohorts import cohort, frame
from tests.deploy import voices
from tests.deploy.bundles import trained
from tests.deploy.services import serving


@pytest.fixture(scope="session")
def forest(tmp_path_factory):
    """A bundle that was trained on a table whose subjects are in `patient`, and whose −999 is missing."""
    path = tmp_path_factory.mktemp("forest") / "forest.pdbench"
    dataset = {"path": frame(cohort()), "label": "status", "subject": "patient", "missing": [-999]}
    trained(dataset, {"random_forest": {"n_estimators": 20}}, ["minmax"], path)
    return path


@pytest.fixture
def newcomers():
    return frame(cohort(subjects=4, recordings=2, seed=1)).round(4)


@pytest.fixture(scope="session")
def voice_folder(tmp_path_factory):
    pytest.importorskip("parselmouth", reason="the audio extra is not installed")
    return voices.write_cohort(tmp_path_factory.mktemp("voices"))


@pytest.fixture(scope="session")
def listener(voice_folder, tmp_path_factory):
    """A bundle that takes audio."""
    path = tmp_path_factory.mktemp("listener") / "listener.pdbench"
    trained(voice_folder, "logistic", ["standard"], path)
    return path


@pytest.fixture(scope="session")
def asker(voice_folder, tmp_path_factory):
    """A bundle that takes audio, with the speaker's age and sex, and the properties of the file."""
    folder = tmp_path_factory.mktemp("asker")
    files = sorted(Path(voice_folder["path"]).glob("*/*.wav"))
    people = {
        "file": [f"{file.parent.name}/{file.name}" for file in files],
        "age": range(55, 67),
        "sex": [*"FM"] * 6,
    }
    pd.DataFrame(people).to_csv(folder / "people.csv", index=False)
    dataset = voice_folder | {"manifest": str(folder / "people.csv"), "covariates": ["age", "sex"]}
    trained(dataset, "logistic", ["standard"], folder / "asker.pdbench", with_covariates=True)
    return folder / "asker.pdbench"


@pytest.fixture(scope="session")
def audio_service(listener):
    pytest.importorskip("fastapi", reason="the serve extra is not installed")
    with serving(listener, "--jobs", "1") as service:
        yield service
