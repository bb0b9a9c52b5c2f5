import os
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import pdbench
from pdbench import InputError
from pdbench.evaluation import compute, pool, requests, scheduler
from pdbench.evaluation.execution import Execution
from pdbench.runtime.pool import stop_idle_workers
from tests.cohorts import cohort, probabilities

ONCE = {"cv": {"repeats": 1}, "verbose": False}


def plain(estimator, data, board, entry):
    own = board.predictions.query("entry == @entry").sort_values("row")
    expected = cross_val_predict(
        estimator, data.X, data.y, cv=PredefinedSplit(own["fold"]), method="predict_proba"
    )
    np.testing.assert_allclose(own["probability"], expected[:, 1], atol=1e-9)
    return own


def test_a_pipeline_and_its_metrics_agree_with_scikit_learn():
    data, seeded = pdbench.load("oxford"), {"random_state": 1}
    board = pdbench.compare(
        data, [{"random_forest": seeded | {"name": "forest"}}], ["minmax", {"smote": seeded}], **ONCE
    )
    entry = "minmax+smote(random_state=1)+forest"
    own = plain(
        make_pipeline(MinMaxScaler(), SMOTE(**seeded), RandomForestClassifier(**seeded)), data, board, entry
    )
    subjects, row = (
        own.groupby("subject")[["label", "probability", "fold"]].mean(),
        board.table.set_index("entry").loc[entry],
    )
    label, probability = subjects["label"], subjects["probability"]
    folds = [
        (metrics.roc_auc_score(f.label, f.probability), f.label.sum() * (1 - f.label).sum())
        for _, f in subjects.groupby("fold")
    ]
    assert row["auc"] == pytest.approx(np.average(np.array(folds)[:, 0], weights=np.array(folds)[:, 1]))
    assert row["auc_pooled"] == pytest.approx(metrics.roc_auc_score(label, probability))
    assert row["balanced_accuracy"] == pytest.approx(
        metrics.balanced_accuracy_score(label, probability > 0.5)
    )
    assert row["mcc"] == pytest.approx(metrics.matthews_corrcoef(label, probability > 0.5))
    assert row["recording_accuracy"] == pytest.approx(
        metrics.accuracy_score(own["label"], own["probability"] > 0.5)
    )
    assert board.table.set_index("entry").loc["majority", ["auc", "accuracy"]].tolist() == [0.5, 0.75]


def test_missing_values_are_imputed_inside_the_training_fold():
    data = cohort()
    data.X[::4, 1] = np.nan
    board = pdbench.compare(data, ["logistic"], **ONCE)
    plain(make_pipeline(SimpleImputer(strategy="median"), LogisticRegression()), data, board, "logistic")


def test_results_depend_on_neither_the_workers_nor_the_other_entries():
    steps, network = ["minmax", "smote"], {"gru": {"epochs": 5, "dropout": 0.2}}
    alone = probabilities(pdbench.compare(cohort(), ["extra_trees", network], steps, jobs=1, **ONCE))
    others = [{"one_of": ["none", "minmax"]}, {"one_of": ["rus", "smote"]}]
    among = probabilities(
        pdbench.compare(
            cohort(), [network, "svm", "extra_trees"], others, jobs=2, cv={"repeats": 2}, verbose=False
        )
    )
    pd.testing.assert_frame_equal(among.loc[[0], alone.columns], alone, check_exact=True)


def test_a_failing_or_crashing_model_fails_alone():
    class Broken(ClassifierMixin, BaseEstimator):
        def __init__(self, how):
            self.how = how

        def fit(self, X, y):
            print("noise that must not reach the results")
            if self.how == "crash":
                os._exit(9)
            if self.how == "raise":
                raise RuntimeError("out of luck")
            return self

        def predict_proba(self, X):
            return np.full((len(X), 2), np.nan)

    models = [{how: Broken(how)} for how in ("crash", "raise", "nan")]
    board = pdbench.compare(cohort(), [*models, "knn"], cv={"folds": 2, "repeats": 1}, verbose=False)
    assert "died (status 9)" in board.failed["crash"]
    assert board.failed["raise"] == "RuntimeError: out of luck"
    assert "between 0 and 1" in board.failed["nan"]
    assert board.table.query("status == 'ok'")["entry"].tolist() == ["knn", "majority"]


def test_covariates_get_a_baseline_of_their_own():
    data = cohort(60, signal=0)
    covariates = pd.DataFrame(
        {
            "age": 50.0 + 10 * data.y + data.subject_index % 7,
            "sex": np.where(data.subject_index % 2, "F", None),
        }
    )
    board = pdbench.compare(replace(data, covariates=covariates), ["logistic"], **ONCE)
    assert board.table.set_index("entry").loc["covariates", "auc"] > 0.95
    assert board.verdict.startswith("This cohort cannot show whether a model tells patients from controls")


@pytest.mark.parametrize("folds", [3, "loso"])
def test_permutations_tell_signal_from_none(folds):
    def p(signal):
        board = pdbench.compare(
            cohort(16, signal=signal),
            ["knn"],
            cv={"folds": folds, "repeats": 1},
            permutations=19,
            verbose=False,
        )
        return board.table.set_index("entry").loc["knn", "p_permutation"]

    assert p(3) <= 2 / 20
    assert p(0) > 0.1


def test_external_validation_is_one_fit_on_all_subjects(public_data):
    board = pdbench.compare("sakar2013", ["logistic"], ["standard"], test="sakar2013_test", verbose=False)
    data = pdbench.load("sakar2013")
    expected = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(data.X, data.y)
    test = pd.read_csv(public_data / "sakar2013/test_data.txt", header=None).to_numpy()[:, 1:27]
    np.testing.assert_allclose(
        probabilities(board)["standard+logistic"], expected.predict_proba(test)[:, 1], atol=1e-6
    )
    assert board.table["auc"].isna().all()
    assert board.table["sensitivity"].notna().all()


def test_the_gpu_is_an_error_without_one(monkeypatch):
    monkeypatch.setattr(compute, "_has_gpu", lambda: False)
    with pytest.raises(InputError, match="gpu extra"):
        pdbench.compare(cohort(), ["lstm"], device="gpu")


@pytest.mark.slow
def test_the_gpus_path_run_on_the_cpu_gives_the_same_results(monkeypatch):
    pytest.importorskip("jax")
    monkeypatch.delenv("KERAS_BACKEND", raising=False)
    models, steps = (
        [{"lstm": {"epochs": 5, "patience": 2}}, "knn"],
        [{"one_of": ["ros", {"sparse_autoencoder": {"epochs": 3}}]}],
    )
    one_by_one = pdbench.compare(cohort(), models, steps, device="cpu", **ONCE)
    sent, execute = [], requests.execute
    monkeypatch.setattr(compute, "_has_gpu", lambda: True)
    monkeypatch.setattr(
        requests, "execute", lambda data, tasks, *rest: sent.extend(tasks) or execute(data, tasks, *rest)
    )
    together = pdbench.compare(cohort(), models, steps, **ONCE)
    assert [len(task.folds) for task in sent if task.device == "gpu"] == [5, 5, 5]
    np.testing.assert_allclose(probabilities(together), probabilities(one_by_one), atol=1e-4)
    assert set(together.table.query("model == 'lstm'")[["backend", "device"]].itertuples(index=False)) == {
        ("jax", "gpu")
    }


def test_a_timeout_fails_one_entry_and_spares_its_other_folds(tmp_path):
    class Endless(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            (tmp_path / f"{os.getpid()}.started").touch()
            time.sleep(600)

        def predict_proba(self, X):
            raise AssertionError

    board = pdbench.compare(cohort(), [Endless(), "knn"], timeout=3, jobs=1, **ONCE)
    assert board.failed == {"Endless": "a fit took more than the timeout of 3 s."}
    assert len(list(tmp_path.iterdir())) == 1


def test_workers_map_a_large_table_and_give_the_same_results(monkeypatch, tmp_path):
    copied = pdbench.compare(cohort(), ["svm"], ["standard"], **ONCE)
    monkeypatch.setattr(scheduler, "SHARED_FROM_BYTES", 0)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    mapped = pdbench.compare(cohort(), ["svm"], ["standard"], **ONCE)
    pd.testing.assert_frame_equal(probabilities(mapped), probabilities(copied), check_exact=True)
    assert not list(tmp_path.iterdir())


def test_a_dry_run_flags_what_cannot_finish_at_this_size():
    def flagged(data, steps=()):
        models = ["svm", "logistic", "lstm", "lstm_gru", "rnn_sh"]
        table = pdbench.entries({"dataset": data, "steps": steps, "models": models})
        return table["entry"][table["caution"] != ""].tolist()

    assert flagged("oxford") == []
    assert flagged(cohort(5000, 5)) == ["svm", "lstm_gru"]
    assert flagged(cohort(features=700)) == ["rnn_sh"]
    assert flagged(cohort(features=700), ["mrmr"]) == []


@pytest.mark.slow
def test_jax_keeps_its_compiled_programs_only_when_results_are_stored(monkeypatch, tmp_path):
    pytest.importorskip("jax")
    monkeypatch.setenv("KERAS_BACKEND", "jax")
    monkeypatch.setenv("PDBENCH_CACHE", str(tmp_path / "cache"))
    boards = []
    for results in (None, tmp_path / "first", tmp_path / "second"):
        stop_idle_workers()
        boards.append(pdbench.compare(cohort(), [{"mlp": {"epochs": 2}}], results=results, jobs=1, **ONCE))
        assert any(tmp_path.glob("cache/compiled/*")) == bool(results)
    pd.testing.assert_frame_equal(probabilities(boards[2]), probabilities(boards[0]), check_exact=True)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a memory limit that the system enforces")
def test_a_model_that_runs_out_of_memory_fails_alone():
    class Greedy(LogisticRegression):
        def fit(self, X, y):
            import resource

            resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33))
            np.ones(2**34, dtype=np.uint8)

    board = pdbench.compare(cohort(), [{"greedy": Greedy()}, "knn"], jobs=1, **ONCE)
    assert list(board.failed) == ["greedy"]
    assert "MemoryError" in board.failed["greedy"]


def test_a_worker_started_early_is_used_once_for_a_users_code(tmp_path):
    class Recorded(LogisticRegression):
        def fit(self, X, y):
            (tmp_path / str(os.getpid())).touch()
            return super().fit(X, y)

    local = compute.Compute.choose(Execution(jobs=2, device="cpu"), networks=False)
    stop_idle_workers()
    others = set(psutil.Process().children())
    for _ in range(2):
        pool.start_early(local)
    (early,) = set(psutil.Process().children()) - others
    pdbench.compare(cohort(), [Recorded()], jobs=1, **ONCE)
    assert [path.name for path in tmp_path.iterdir()] == [str(early.pid)]
    assert not early.is_running()
