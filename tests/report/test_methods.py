import pytest

from pdbench.report import Leaderboard, details
from pdbench.report.methods_paragraph import methods
from tests.report.records import cohort, entry, table


def paragraph(name="svm", design="folds", data=None, **options):
    data = data or cohort()
    return methods(Leaderboard([table(data, [entry(data, name, **options)], design)]).rankings[0])


def test_it_tells_of_partitioning_tuning_imbalance_and_uncertainty(board):
    text = methods(board.rankings[0])
    for fact in (
        "120 recordings of 40 subjects (24 patients and 16 controls)",
        "5 folds at random, stratified by class (seed 0), with 2 repeats",
        "For 3 pipelines, class imbalance was met by resampling the training rows (smote)",
        "no hyperparameter search",
        "6 subjects held out",
        "95% score intervals",
        "the covariates alone (age, sex)",
        "failed or not finished: broken",
    ):
        assert fact in text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"recipe": {"threshold": "balanced"}}, "to maximise balanced accuracy"),
        ({"recipe": {"threshold": {"sensitivity": 0.9}}}, "a sensitivity of 0.9"),
        ({"recipe": {"calibrate": True}}, "Platt scaling"),
        ({"recipe": {"cv": {"file": "mine.csv"}}}, "as given in mine.csv"),
        ({"name": "svm(class_weight=2)"}, "classes were weighted"),
        ({"name": "standard+svm"}, "the step named standard"),
        ({"name": "auto"}, "an ensemble"),
        ({"recipe": {"summarize": True}}, "mean and standard deviation"),
        ({"name": "ros+svm"}, "resampling the training rows (ros)"),
        ({"validation_subjects": 7}, "7 subjects held out"),
        ({"data": cohort(missing=2)}, "imputed"),
        ({"design": "loso", "folds": 40, "repeats": 1}, "pooled"),
        (
            {"design": "external", "folds": 1, "repeats": 1, "data": cohort(controls=0)},
            "ranked by sensitivity",
        ),
    ],
)
def test_it_tells_only_of_what_was_run(options, words):
    assert words in paragraph(**options)
    assert words not in paragraph()


def test_a_search_is_described_and_its_choices_are_listed():
    tuned = entry(cohort(), "svm", chosen={"svm.C": 2.0, "svm.kernel": "rbf"}, trials=30)
    tuned.model.searched = {"C": "log[0.01,100]"}
    tuned.folds["0-0"].chosen, tuned.folds["0-0"].trials = {"svm.C": 0.5, "svm.kernel": "poly"}, 12
    (ranking,) = Leaderboard([table(cohort(), [tuned])]).rankings
    text = methods(ranking)
    assert "12 to 30 trials" in text
    assert "svm.C in log[0.01,100]" in text
    assert "no hyperparameter search" not in text
    _, sheet = details.appendix(ranking)["choices"]
    assert sheet.rows == [("svm", "svm.C", "0.5 to 2"), ("svm", "svm.kernel", "rbf (9), poly (1)")]


def test_it_drops_the_defaults_that_were_not_used():
    text = paragraph(recipe={"threshold": "balanced", "cv": {"file": "mine.csv"}})
    assert "above 0.5" not in text
    assert "stratified" not in text
