"""Tables, plots and words for several classes, a score, and labels that change within a person."""

import io
import itertools
import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from scipy import stats
from sklearn import metrics

from pdbench.errors import InputError
from pdbench.report import Leaderboard, details, provenance
from pdbench.report.long_tables import subject_predictions
from pdbench.report.methods_paragraph import methods
from pdbench.report.plots.canvas import styled
from tests.report.records import MARKUP, labelled, predicting, scored, table

pytestmark = pytest.mark.filterwarnings("error")


def one_fold(data, *others):
    """A board of one external test, its ranking, and the good entry's mean for each case."""
    entries = [predicting(data, "good", 1, repeats=1, folds=1), *others]
    board = Leaderboard([table(data, entries, design="external", folds=1)])
    rows = board.predictions.query("entry == 'good'")
    keys = [name for name in ("subject", "case", "label") if name in rows]
    means = rows.groupby(keys)[list(data.label_kind.output_columns)].mean().reset_index()
    return board, board.rankings[0], means


def own_concordances(cases):
    """By listing every pair of one subject's cases."""
    shares = []
    for _, own in cases.groupby("subject"):
        pairs = itertools.combinations(own[["label", "prediction"]].to_numpy(), 2)
        shares.append(np.mean([(a[0] - b[0]) * (a[1] - b[1]) > 0 for a, b in pairs if a[0] != b[0]]))
    return np.array(shares)


@pytest.mark.parametrize(
    ("target", "visits", "files", "figures"),
    [
        ("continuous", 1, {"errors"}, {"predicted"}),
        ("continuous", 3, {"errors", "within"}, {"predicted", "within"}),
        ("multiclass", 1, {"classes", "class_pairs"}, {"confusion", "mistakes"}),
        ("multiclass", 2, {"classes", "class_pairs", "within"}, {"confusion", "mistakes", "within"}),
        (
            "binary",
            3,
            {"calibration", "within"},
            {"confusion", "mistakes", "within", "roc", "precision_recall", "calibration"},
        ),
    ],
)
@pytest.mark.slow
def test_the_export_holds_what_applies_and_nothing_else(tmp_path, target, visits, files, figures):
    board = Leaderboard([scored(labelled(target, visits))])
    (folder,) = (path for path in board.export(tmp_path).iterdir() if path.is_dir())
    shared = {"leaderboard", "differences", "subjects", "covariates", "subgroups", "metrics", "tests"}
    shared |= {"comparable", "balance"}
    assert {path.stem for path in folder.glob("*.tex")} == shared | files | {"methods"}
    assert {path.stem for path in folder.glob("figures/*.svg")} == figures | {"intervals", "time"}
    assert all(path.read_text().isascii() for path in folder.glob("*.tex"))
    page = board.report(tmp_path / "report.html").read_text()
    assert ("<h3>One person&#39;s own cases</h3>\n" in page) == (visits > 1)
    if target == "continuous":
        text = page + (folder / "tripod_ai.md").read_text()
        assert not [word for word in ("AUC", "probabilit", "by class") if f" {word}" in text]


def test_the_leaderboard_of_a_score_shows_scikit_learns_errors_in_its_units():
    board, _, means = one_fold(labelled("continuous"))
    true, given = means["label"], means["prediction"]
    figures = (
        metrics.mean_absolute_error(true, given),
        metrics.root_mean_squared_error(true, given),
        metrics.r2_score(true, given),
        stats.spearmanr(true, given).statistic,
    )
    text = board.format("markdown")
    assert "| Beats constant | MAE | RMSE | R² | Spearman's ρ |" in text
    assert " | ".join(f"{value:.2f}" for value in figures) in text
    assert "AUC" not in text


@pytest.mark.parametrize(("scale", "decimals"), [(1e-3, 4), (1, 2), (1000, 0)])
def test_errors_get_digits_that_suit_the_units(scale, decimals):
    plain = labelled("continuous")
    board, _, means = one_fold(labelled("continuous", labels=[scale * value for value in plain.labels]))
    error = metrics.mean_absolute_error(means["label"], means["prediction"])
    assert f"| {error:,.{decimals}f} |" in board.format("markdown")


def test_the_order_within_a_person_has_its_own_table_before_the_verdict():
    data = labelled("continuous", 3)
    board, _, means = one_fold(data, predicting(data, "time_alone", 0, repeats=1, folds=1))
    first, second = board.format("markdown").split("### One person's own cases")
    assert "30 subjects, 90 cases (UPDRS" in first
    assert f"| good | {own_concordances(means).mean():.2f} |" in second
    assert "time_alone hears no voice, and knows only day." in second
    assert board.verdict.split(".")[0] in second


def test_versus_answers_both_questions():
    data = labelled("continuous", 3)
    board, _, good = one_fold(data, predicting(data, "noise", 0, repeats=1, folds=1))
    rows = board.predictions.query("entry == 'noise'")
    gain = own_concordances(good) - own_concordances(
        rows.groupby(["subject", "case"])[["label", "prediction"]].mean().reset_index()
    )
    row = board.versus("good", "noise").iloc[0]
    assert row["within_difference"] == pytest.approx(gain.mean())
    assert row["within_p"] == pytest.approx(2 * stats.norm.sf(abs(gain.sum()) / np.sqrt(gain @ gain)))
    assert "On one person's own cases" in row["verdict"]


def test_the_difference_within_a_person_is_rarely_found_in_noise():
    data = labelled("continuous", 3)
    entries = [predicting(data, f"noise {number}", 0, repeats=1) for number in range(120)]
    board = Leaderboard([table(data, entries)])
    p = [board.versus(f"noise {n}", f"noise {n + 1}").at[0, "within_p"] for n in range(0, 120, 2)]
    assert np.mean(np.array(p) < 0.05) <= 0.07


def test_each_class_and_each_pair_agree_with_scikit_learn():
    _, ranking, means = one_fold(labelled("multiclass"))
    names, probability = np.array(["HC", "PD", "RBD"]), means.filter(like="probability").to_numpy()
    true, called = means["label"].to_numpy(str), names[probability.argmax(1)]
    found = details.findings(ranking)
    classes, pairs = found["classes"][0], found["class_pairs"][0]
    expected = metrics.precision_recall_fscore_support(true, called)
    np.testing.assert_allclose(classes[["precision", "recall", "f1", "subjects"]].T, expected)
    np.testing.assert_allclose(
        classes["auc"], metrics.roc_auc_score(true, probability, multi_class="ovr", average=None)
    )
    for row in pairs.itertuples():
        both = np.isin(true, (row.first, row.second))
        sides = [
            metrics.roc_auc_score(true[both] == name, means[f"probability_{name}"][both])
            for name in (row.first, row.second)
        ]
        assert row.auc_low < row.auc == pytest.approx(np.mean(sides))
    assert pairs["auc"].mean() == pytest.approx(metrics.roc_auc_score(true, probability, multi_class="ovo"))


def test_a_confusion_matrix_of_three_classes_is_scikit_learns():
    board, _, means = one_fold(labelled("multiclass"))
    called = np.array(["HC", "PD", "RBD"])[means.filter(like="probability").to_numpy().argmax(1)]
    drawn = [int(text.get_text().split()[0]) for text in board.plot("confusion").axes[0].texts]
    assert drawn == metrics.confusion_matrix(means["label"].to_numpy(str), called).ravel().tolist()


@pytest.mark.parametrize(
    ("count", "name"), [(3, "group"), (3, "Progressive supranuclear palsy"), (7, "stage"), (14, "MSA")]
)
def test_the_labels_of_a_confusion_matrix_differ_and_do_not_overlap(count, name):
    classes = [f"{name}{number}" for number in range(count)]
    data = labelled(
        "multiclass", subjects=42, classes=classes, labels=[row // 2 % count for row in range(84)]
    )
    figure = Leaderboard([scored(data, repeats=1)]).plot("confusion")
    with styled():
        FigureCanvasAgg(figure).draw()
    axes = figure.axes[0]
    assert len({text.get_text() for text in axes.get_yticklabels()}) == count
    boxes = [
        text.get_window_extent() for text in (*axes.get_xticklabels(), *axes.get_yticklabels(), *axes.texts)
    ]
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_predicted_against_true_draws_each_case():
    board, _, means = one_fold(labelled("continuous", 2))
    points = board.plot("predicted").axes[0].collections[0].get_offsets()
    np.testing.assert_allclose(points, means[["label", "prediction"]])


def test_the_plot_within_a_person_draws_each_subject():
    board, _, means = one_fold(labelled("continuous", 3))
    points = board.plot("within").axes[0].collections[0].get_offsets()
    np.testing.assert_allclose(points[:, 0], own_concordances(means))


@pytest.mark.parametrize(
    ("target", "kind", "words"),
    [
        ("continuous", "roc", "for a binary target, and these results have a continuous one. Try predicted"),
        ("multiclass", "predicted", "is for a continuous target"),
        ("multiclass", "within", "it needs labels that change within a person"),
    ],
)
def test_a_plot_that_does_not_apply_says_why(target, kind, words):
    with pytest.raises(InputError, match=words):
        Leaderboard([scored(labelled(target))]).plot(kind)


def test_the_largest_error_comes_first():
    _, ranking, means = one_fold(labelled("continuous", 2))
    worst = means.loc[(means["label"] - means["prediction"]).abs().idxmax()]
    assert details.findings(ranking)["subjects"][1].rows[0][:2] == (worst["subject"], worst["case"])


def test_covariates_are_tested_by_subject_as_scipy_would():
    def covariates(data):
        people = pd.DataFrame({**data.covariates, "label": data.labels}).groupby(np.array(data.subjects))
        people = people.agg({"age": "first", "sex": "first", "label": "mean"})
        return people, details.findings(one_fold(data)[1])["covariates"][0]

    people, found = covariates(labelled("continuous", 3))
    assert found.loc[0, ["spearman", "p"]].tolist() == pytest.approx(
        list(stats.spearmanr(people["age"], people["label"]))
    )
    by_sex = [group for _, group in people.groupby("sex")["label"]]
    assert found.at[1, "p"] == pytest.approx(stats.mannwhitneyu(*by_sex, method="asymptotic").pvalue)
    people, found = covariates(labelled("multiclass"))
    ages = [group for _, group in people.groupby("label")["age"]]
    assert found.loc[0, ["mean_RBD", "p"]].tolist() == pytest.approx(
        [ages[2].mean(), stats.kruskal(*ages).pvalue]
    )
    assert covariates(labelled("multiclass", 2))[1]["p"].isna().all()


def test_long_tables_have_the_targets_columns_and_the_case():
    boards = [scored(labelled("multiclass")), scored(labelled("continuous", 2))]
    text = Leaderboard(boards).predictions_csv()
    rows = pd.read_csv(io.StringIO(text)).groupby("dataset").first()
    assert text.startswith("dataset,entry,repeat,fold,row,subject,case,label,")
    assert rows.at["multiclass", "label"] == "HC"
    assert rows.loc["multiclass"].filter(like="probability_").sum() == pytest.approx(1)
    assert rows.at["continuous", "case"] == "visit 0"
    classes, score = (subject_predictions(Leaderboard([record]).rankings[0]) for record in boards)
    assert set(classes["predicted"]) == {"HC", "PD", "RBD"}
    assert (list(score.columns[-3:]), len(score)) == (["case", "label", "prediction"], 5 * 2 * 60)


def test_fold_sizes_count_subjects_and_cases():
    sheet = provenance.summaries(Leaderboard([scored(labelled("continuous", 3))]).rankings[0])[0]
    assert sheet.rows[0] == ("0", "5", "6", "18")


def test_only_datasets_of_one_target_are_summarised_together():
    other = labelled("continuous", subjects=20)
    other = other.model_copy(
        update={"name": "other", "fingerprint": "ff", "subjects": [f"x{name}" for name in other.subjects]}
    )
    tables = [scored(labelled("continuous")), scored(labelled("multiclass"))]
    assert "Across datasets" not in repr(Leaderboard(tables))
    text = Leaderboard([*tables, scored(other)]).format("markdown")
    assert "| Mean rank | Mean concordance | continuous | other |" in text
    assert "as it has another kind of label" in text


def test_superseded_scores_show_errors_and_no_tests():
    record = scored(labelled("continuous", 2))
    record.superseded = [predicting(record.data, "good", 1).model_copy(update={"key": "old"})]
    board = Leaderboard([record], all=True)
    (row,) = [row for row in json.loads(board.format("json")) if row["status"] == "superseded"]
    assert row["mae"] > 0
    assert row["beats_constant"] is row["tracks"] is None
    assert row["p_adjusted"] is None
    assert "| MAE |" in board.format("markdown").split("Superseded in")[1]


@pytest.mark.parametrize(
    ("target", "visits", "said", "unsaid"),
    [
        (
            "continuous",
            1,
            ["3 bands of the subjects' scores", "C-index", "squared error"],
            ["AUC", "class", "own cases"],
        ),
        ("continuous", 3, ["90 cases", "time alone (day", "their own cases"], ["probability"]),
        (
            "multiclass",
            1,
            ["stratified by class", "Hand and Till", "highest probability"],
            ["above 0.5", "jackknife"],
        ),
        ("binary", 2, ["without strata", "different subjects' cases", "within subjects"], ["squared error"]),
    ],
)
def test_the_methods_say_what_was_done_for_the_target(target, visits, said, unsaid):
    text = methods(Leaderboard([scored(labelled(target, visits))]).rankings[0])
    assert [words for words in said if words not in text] == []
    assert [words for words in unsaid if words in text] == []


@pytest.mark.parametrize(
    ("target", "names"),
    [("continuous", {"quantity": MARKUP}), ("multiclass", {"classes": ["=a", MARKUP, "{0}"]})],
)
def test_the_names_of_classes_and_scores_stay_text(tmp_path, target, names):
    board = Leaderboard([scored(labelled(target, **names), repeats=1)])
    assert "<img src=x" not in board.report(tmp_path / "report.html").read_text()
    assert "\\frac" not in board.format("latex")
    assert ",=a" not in board.predictions_csv()
