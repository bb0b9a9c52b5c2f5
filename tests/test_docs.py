"""The manual's commands and examples run, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

from tests.audio import voices
from tests.cohorts import cohort, frame
from tests.deploy.services import PDBENCH, started

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "results/README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
]
BLOCK = re.compile(
    r"(?<!<!-- not run -->\n)^```(sh|console|python|yaml)\n(.*?)^```", re.DOTALL | re.MULTILINE
)
COMMAND = re.compile(r"^(?:\$ )?((?:pdbench|curl) .*)", re.MULTILINE)
DEFAULT_ADDRESS = "http://127.0.0.1:8000"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A user's folder, with the files and the results that the pages suppose."""
    folder, data = tmp_path_factory.mktemp("desk"), cohort(12, patients=0.5)
    table = (
        frame(data).rename(columns={"status": "diagnosis"}).replace({"diagnosis": {0: "control", 1: "PD"}})
    )
    covariates = {
        "age": 50 + data.subject_index * 7 % 11,
        "sex": data.subject_index % 2,
        "updrs": data.X[:, 0].round(1),
    }
    table.assign(**covariates).to_csv(folder / "cohort.csv", index=False)
    pd.read_csv(ROOT / "datasets/oxford.csv").drop(columns="status").head(12).to_csv(
        folder / "new.csv", index=False
    )
    write_recordings(folder)
    check(folder, "-m", "pdbench", "run", "classical")
    return folder


def write_recordings(folder):
    people = pd.DataFrame(voices.write_cohort(folder / "voices", subjects=12))
    people = people.rename(columns={"subject": "patient", "label": "diagnosis"})
    people.to_csv(folder / "people.csv", index=False)
    (folder / "aah.wav").write_bytes(voices.wav(voices.vowel(seed=99).samples))


def check(folder, *arguments):
    environment = os.environ | {"PDBENCH_CACHE": str(folder / "cache")}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{arguments}\n{done.stderr}"


def curl(folder, service, arguments):
    """The request goes to the page's own service, on whichever port that took."""
    *options, address = arguments
    assert service, "the page has started no service"
    assert address.startswith(f"{DEFAULT_ADDRESS}/")
    if not shutil.which("curl"):
        pytest.skip("there is no curl on PATH")
    own = service.url + address.removeprefix(DEFAULT_ADDRESS)
    command = ["curl", "--disable", "--noproxy", "*", "--write-out", "\n%{http_code}", *options, own]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.stdout.endswith("\n200"), f"{arguments}\n{done.stdout}\n{done.stderr}"


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_examples(page, desk):
    """A YAML block that starts with a file's name is saved as that.

    Of shell blocks, the pdbench and curl lines are run. A service lasts until the page starts another.
    """
    with ExitStack() as running:
        service = None
        for language, text in BLOCK.findall(page.read_text()):
            if language == "yaml" and (name := re.match(r"# (\S+\.yaml)\n", text)):
                (desk / name[1]).write_text(text)
            elif language == "python":
                (desk / "example.py").write_text(f"import pdbench\n{text}")
                check(desk, "example.py")
            elif language in ("sh", "console"):
                for line in COMMAND.findall(text):
                    program, *arguments = shlex.split(line, comments=True)
                    if program == "curl":
                        curl(desk, service, arguments)
                    elif arguments[0] == "serve":
                        running.close()
                        service = running.enter_context(started([*PDBENCH, *arguments, "--port", "0"], desk))
                    else:
                        check(desk, "-m", program, *arguments)
