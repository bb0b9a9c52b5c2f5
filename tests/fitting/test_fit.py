import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import pdbench
from pdbench.fitting.auto import Auto
from pdbench.fitting.fit import fit
from pdbench.fitting.training_fold import TrainingFold
from pdbench.fitting.views import summaries
from pdbench.models.svm import SVM
from pdbench.recipe.study import study
from pdbench.steps.mrmr import MRMR, DifferenceRanking
from pdbench.targets import Binary
from tests.cohorts import cohort, fingerprints


def fitted(data, seed=0, **recipe):
    training = TrainingFold(data, seed)
    return [fit(entry, [training])[0] for entry in study({"dataset": data, **recipe}).entries[:-1]]


class Witness(ClassifierMixin, BaseEstimator):
    """Records who it was trained on and asked about, where the first feature is the subject's number."""

    needs_validation = True
    meetings = []  # noqa: RUF012

    def fit(self, X, y, validation_data):
        self.classes_, self.seen_, self.held_out_ = np.unique(y), set(X[:, 0]), validation_data
        self.meetings.append((self.seen_, set(validation_data[0][:, 0])))
        self.counts_ = np.bincount(y)
        return self

    def predict_proba(self, X):
        self.meetings.append((self.seen_ | set(self.held_out_[0][:, 0]), set(X[:, 0])))
        return np.column_stack([1 - (p := 1 / (1 + np.exp(-X[:, 1]))), p])


def test_no_subject_is_on_both_sides_of_any_inner_split():
    data = cohort(30, patients=0.7)
    data.X[:, 0] = data.subject_index
    steps = [{"ros": {"random_state": {"int": [0, 9]}}}]
    (pipeline,) = fitted(data, steps=steps, models=[Witness()], tune=3, threshold="balanced", calibrate=True)
    assert len(Witness.meetings) > 30
    assert not any(trained & asked for trained, asked in Witness.meetings)
    # The training rows are balanced; the held-out ones are whole subjects, as they were.
    assert pipeline.model.counts_[0] == pipeline.model.counts_[1]
    assert set(np.unique(pipeline.model.held_out_[0][:, 0], return_counts=True)[1]) == {3}


def test_entries_share_their_first_steps_and_one_ranking_serves_every_k(monkeypatch):
    calls = []
    for owner, name in ((StandardScaler, "fit"), (MRMR, "prepare"), (DifferenceRanking, "information")):
        original = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda *given, own=original, name=name: calls.append(name) or own(*given)
        )
    recipe = {"steps": ["standard", {"mrmr": {"k": {"one_of": [2, 5, 3]}}}], "models": ["logistic", "knn"]}
    pipelines = fitted(cohort(), **recipe)
    assert [calls.count(name) for name in ("fit", "prepare", "information")] == [1, 1, 1 + 5]
    assert [len(pipeline.selected(6)) for pipeline in pipelines] == [2, 2, 5, 5, 3, 3]


def test_a_step_that_writes_to_its_input_changes_no_other_entry():
    data = cohort()
    before = data.X.copy()
    _, after_it = fitted(
        data, steps=[{"one_of": [{"standard": {"copy": False}}, "none"]}], models=["logistic"]
    )
    np.testing.assert_array_equal(
        after_it.prediction(data), fitted(data, models=["logistic"])[0].prediction(data)
    )
    np.testing.assert_array_equal(data.X, before)


def test_a_warning_is_kept_with_the_result():
    (pipeline,) = fitted(cohort(), models=[{"logistic": {"max_iter": 1}}])
    assert "failed to converge" in pipeline.warnings[0]


@settings(derandomize=True, database=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 10)), max_size=20), st.sampled_from([0.5, 0.9, 1.0]))
def test_thresholds_are_those_of_brute_force(pairs, wanted):
    label, tenths = np.array([(0, 4), (1, 6), *pairs]).T
    probability, everywhere = tenths / 10, np.arange(-0.05, 1, 0.1)
    balanced = Binary().threshold("balanced", label, probability)
    assert balanced_accuracy_score(label, probability > balanced) == pytest.approx(
        max(balanced_accuracy_score(label, probability > cut) for cut in everywhere)
    )
    highest = max(cut for cut in everywhere if recall_score(label, probability > cut) >= wanted)
    np.testing.assert_array_equal(
        probability > Binary().threshold(wanted, label, probability), probability > highest
    )


def test_a_wanted_sensitivity_is_near_what_unseen_subjects_get_and_calibration_helps():
    data, unseen = cohort(300, signal=0.5, patients=0.3), cohort(2000, signal=0.5, patients=0.3, seed=1)
    (pipeline,) = fitted(data, models=["logistic"], threshold={"sensitivity": 0.9})
    called = pipeline.prediction(unseen).reshape(-1, 3).mean(axis=1) > pipeline.threshold
    assert called[unseen.y[::3] == 1].mean() == pytest.approx(0.9, abs=0.06)
    raw, better = (
        fitted(data, models=["decision_tree"], calibrate=on)[0].prediction(unseen) for on in (False, True)
    )
    assert np.mean((better - unseen.y) ** 2) < 0.7 * np.mean((raw - unseen.y) ** 2)


def test_summaries_are_each_subjects_mean_and_spread():
    data = cohort(4, recordings=3, features=2)
    rows = data.X.reshape(4, 3, 2)
    np.testing.assert_allclose(summaries(data), np.hstack([rows.mean(axis=1), rows.std(axis=1, ddof=1)]))


def test_summaries_find_a_signal_that_lies_in_the_spread():
    data = cohort(60, recordings=10, signal=0, noise=0)
    data.X[:] += np.random.default_rng(0).normal(size=data.X.shape) * (0.2 + 0.3 * data.y[:, None])
    models = [{"logistic": {"summarize": {"one_of": [False, True]}}}]
    auc = pdbench.compare(data, models, cv={"repeats": 1}, jobs=1, verbose=False).table.set_index("entry")[
        "auc"
    ]
    assert auc["summarize+logistic"] > 0.9 > 0.75 > auc["logistic"]


def test_a_search_finds_the_better_value_and_repeats_with_its_seed():
    recipe = {"models": [{"svm": {"gamma": {"choice": [1000.0, 0.01]}, "C": {"log": [0.1, 10]}}}], "tune": 12}
    first, second = (fitted(cohort(60), **recipe)[0] for _ in range(2))
    assert first.choice == second.choice
    assert (first.choice.values["svm.gamma"], first.model.gamma, first.choice.trials) == (0.01, 0.01, 12)


def test_a_search_passes_over_values_that_cannot_be_fitted_and_obeys_its_time_limit():
    (pipeline,) = fitted(
        cohort(), steps=[{"mrmr": {"k": {"int": [1, 12]}}}], models=["logistic"], tune={"trials": 15}
    )
    assert pipeline.choice.values["mrmr.k"] <= 6
    with pytest.raises(ValueError, match="only 6 features"):
        fitted(cohort(), steps=[{"mrmr": {"k": {"int": [7, 12]}}}], models=["logistic"], tune=2)
    assert (
        fitted(cohort(), models=["svm"], tune={"trials": 10_000, "timeout": 0.05})[0].choice.trials < 10_000
    )


def test_searching_a_network_compiles_it_once(monkeypatch):
    from pdbench.neural import backend, programs

    traces, gradient = [], backend.gradient
    monkeypatch.setattr(backend, "gradient", lambda *given: traces.append(1) or gradient(*given))
    programs.stepper.cache_clear()
    (pipeline,) = fitted(cohort(), models=[{"mlp": {"epochs": 2}}], tune=4)
    assert set(pipeline.choice.values) == {"mlp.learning_rate", "mlp.dropout"}
    assert len(traces) == 1


@pytest.mark.parametrize(
    "recipe", [{"models": ["knn"], "tune": 5}, {"models": ["auto"]}], ids=["search", "auto"]
)
def test_inner_scores_on_fingerprints_are_at_chance(recipe):
    inner = [fitted(fingerprints(100, 16, seed), **recipe)[0].choice.inner_auc for seed in range(3)]
    assert np.mean(inner) == pytest.approx(0.5, abs=0.12)  # a split of rows would give 1


@pytest.mark.slow
def test_auto_averages_one_half_with_no_signal():
    boards = (
        pdbench.compare(
            cohort(40, signal=0, seed=seed), ["auto"], cv={"folds": 2, "repeats": 1}, verbose=False
        )
        for seed in range(40)
    )
    aucs = [board.table.set_index("entry").loc["auto", "auc"] for board in boards]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.055)  # three standard errors


def test_auto_treats_a_rare_class_alike_and_weighs_the_better_members():
    data, unseen = (cohort(count, signal=0.8, patients=0.8, seed=count) for count in (150, 1500))
    model = Auto(random_state=0).fit(data.X, data.y, groups=data.subjects)
    called = model.pipeline_.prediction(unseen).reshape(-1, 3).mean(axis=1) > 0.5
    assert abs(called[unseen.y[::3] == 1].mean() - (~called)[unseen.y[::3] == 0].mean()) < 0.15
    weights = model.pipeline_.choice.values
    assert sum(weights.values()) == pytest.approx(1)
    assert weights["weight of logistic"] > weights["weight of summarize+boosted"]


def test_a_sampler_balances_the_svm_as_it_does_other_models():
    data, unseen = (cohort(count, signal=0.5, patients=0.85, seed=count) for count in (200, 1000))
    recipe = {"steps": [{"one_of": ["none", "rus"]}], "models": ["svm"]}
    plain, balanced = (np.mean(own.prediction(unseen)[unseen.y == 0] < 0.5) for own in fitted(data, **recipe))
    assert plain < 0.3 < 0.5 < balanced


def test_svm_is_scikit_learns_on_the_whole_fold_with_a_slope_from_unseen_subjects():
    data, unseen = cohort(40, features=30, signal=0, noise=0.1), cohort(200, features=30, signal=0, seed=1)
    (pipeline,) = fitted(data, models=["svm"])
    scores = SVC().fit(data.X, data.y).decision_function(unseen.X)
    np.testing.assert_allclose(logit(pipeline.prediction(unseen)), pipeline.model.slope_ * scores, atol=1e-9)
    # On its own training rows it is always right, which would give a steep sigmoid.
    assert pipeline.model.slope_ < SVM().fit(data.X, data.y).slope_ / 3
