import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

from pdbench.errors import InputError
from pdbench.ranking.table import SORTS
from pdbench.report import Leaderboard
from pdbench.runtime.messages import NOTICE
from tests.report.records import LONG, cohort, entry, table


def single(*entries, data=None, **options):
    return Leaderboard([table(data or cohort(), list(entries))], **options)


def test_scores_agree_with_scikit_learn_on_the_exported_predictions(board):
    rows = board.predictions.query("entry == 'knn'")
    subjects = rows.groupby(["repeat", "subject"])[["label", "probability"]].mean()
    pooled = [roc_auc_score(part["label"], part["probability"]) for _, part in subjects.groupby("repeat")]
    found = board.table.set_index("entry").loc["knn"]
    assert found["auc_pooled"] == pytest.approx(np.mean(pooled))
    assert found["accuracy"] == pytest.approx(
        accuracy_score(subjects["label"], subjects["probability"] > 0.5)
    )
    assert found["recording_accuracy"] == pytest.approx(
        accuracy_score(rows["label"], rows["probability"] > 0.5)
    )


def test_each_fold_keeps_its_own_threshold():
    scores = single(entry(cohort(), "svm", threshold=0.0)).table.iloc[0]
    assert (scores["sensitivity"], scores["specificity"]) == (1, 0)


def test_predictions_survive_csv_exactly(board, study):
    text = board.predictions_csv()
    assert text.startswith("dataset,entry,repeat,fold,row,subject,label,probability\n")
    read = pd.read_csv(io.StringIO(text), converters={"probability": float}).set_index(
        ["entry", "repeat", "row"]
    )
    assert len(read) == 7 * 2 * 120
    for fold in study.entries[0].folds.values():
        found = read.loc[[("minmax+svm", fold.repeat, study.data.rows[row]) for row in fold.rows]]
        assert list(found["probability"]) == fold.probability
        assert list(found["subject"]) == [study.data.subjects[row] for row in fold.rows]
        assert set(found["fold"]) == {fold.fold}


def test_json_is_strict_and_has_the_promised_columns(board):
    rows = {row["entry"]: row for row in json.loads(board.format("json"), parse_constant=pytest.fail)}
    promised = (
        "dataset model repeats auc auc_low auc_high balanced_accuracy accuracy recording_accuracy parameters"
    )
    assert set(promised.split()) <= rows[LONG].keys()
    assert (rows[LONG]["model"], rows[LONG]["parameters"], rows["knn"]["parameters"]) == (
        "lstm",
        40_000,
        None,
    )
    assert (rows["broken"]["status"], rows["broken"]["auc"]) == ("failed", None)


@pytest.mark.parametrize(("failed", "status", "repeats"), [(["1-4"], "ok", 1), (["0-0", "1-4"], "failed", 0)])
def test_an_entry_that_failed_in_a_fold_is_listed_and_ranked_on_its_complete_repeats(failed, status, repeats):
    best = entry(cohort(), "best", 9)
    for name in failed:
        best.folds[name].error = "MemoryError"
    board = single(best, entry(cohort(), "svm"))
    assert board.table.set_index("entry").loc["best", ["status", "repeats"]].tolist() == [status, repeats]
    assert board.failed == {"best": "MemoryError"}
    assert board.predictions.query("entry == 'best'")["repeat"].nunique() == repeats
    assert "Failed: best: MemoryError" in repr(board)


def test_only_complete_repeats_count():
    cut, begun = entry(cohort(), "cut"), entry(cohort(), "begun", repeats=1)
    del cut.folds["1-4"], begun.folds["0-0"]
    board = single(cut, begun, entry(cohort(), "whole"))
    found = board.table.set_index("entry")
    assert found["repeats"].to_dict() == {"cut": 1, "whole": 2, "begun": 0}
    assert found.at["cut", "auc"] == single(entry(cohort(), "cut", repeats=1)).table.at[0, "auc"]
    assert found.at["begun", "status"] == "unfinished"
    assert "Unfinished, so not ranked: begun" in repr(board)
    assert "| Repeats |" in board.format("markdown")


@pytest.mark.parametrize(
    ("sort", "ascending"), [("auc", False), ("mcc", False), ("brier", True), ("fit_seconds", True)]
)
def test_the_best_comes_first(study, sort, ascending):
    found = Leaderboard([study], sort=sort).table
    values = list(found[sort].dropna())
    assert values == sorted(values, reverse=not ascending)
    assert found["entry"].iloc[-1] == "broken"


def test_the_sort_column_is_shown_and_leaves_the_verdict_alone(study, board):
    by_brier = Leaderboard([study], sort="brier")
    assert "| Brier score |" in by_brier.format("markdown")
    assert by_brier.verdict == board.verdict


def test_every_sort_can_be_shown():
    record = table(cohort(), [entry(cohort(), "lstm"), entry(cohort(), "knn")])
    for sort in SORTS:
        assert repr(Leaderboard([record], sort=sort)).count("\nknn ") == 1


def test_unknown_names_suggest_the_nearest(board):
    with pytest.raises(InputError, match="Did you mean 'accuracy'"):
        Leaderboard([], sort="acuracy")
    with pytest.raises(InputError, match=r"active_parameters, entry\. A metric may begin with recording_"):
        Leaderboard([], sort="x")
    with pytest.raises(InputError, match="Did you mean 'latex'"):
        board.format("tex")


def test_an_empty_board_says_what_to_run():
    board = Leaderboard([table(cohort(), [])])
    assert not board
    assert "pdbench run" in board.verdict
    assert json.loads(board.format("json")) == []
    assert board.predictions_csv() == "dataset,entry,repeat,fold,row,subject,label,probability\n"


def test_an_audits_splits_are_never_ranked():
    assert not Leaderboard([table(cohort(), [entry(cohort(), "svm")], design="audit")])


def test_other_people_and_other_folds_are_separate_tables():
    old, new = cohort(), cohort(fingerprint="fedcba9876543210", patients=23, controls=17)
    tables = [
        table(data, [entry(data, "svm"), entry(data, "knn")], plan_id=plan)
        for data, plan in ((old, "a"), (new, "a"), (new, "b"))
    ]
    board = Leaderboard(tables)
    titles = [line for line in board.format("markdown").splitlines() if line.startswith("###")]
    assert len(set(titles)) == len(titles) == 3  # and none across datasets: they have one name
    assert board.predictions.groupby(["plan", "data_hash"]).size().tolist() == [2 * 2 * 120] * 3


def test_two_datasets_are_summarised():
    tables = [
        table(data, [entry(data, "svm", 5), entry(data, "knn", 0)]) for data in (cohort("a"), cohort("b"))
    ]
    board = Leaderboard(tables)
    assert "Across 2 datasets, svm has the best mean rank (1.0)" in board.verdict
    assert "plan" not in board.predictions


def test_a_dataset_with_other_entries_is_left_out_of_the_summary_by_name():
    runs = {"a": ["svm", "knn"], "b": ["svm", "knn"], "c": ["lstm", "gru", "mlp"]}
    board = Leaderboard([table(cohort(name), [entry(cohort(), own) for own in runs[name]]) for name in runs])
    assert "Across 2 datasets" in board.verdict
    assert "Left out: c: 5 subject folds" in repr(board)


def test_a_table_without_an_auc_is_left_out_of_the_summary_by_name():
    cohorts = (cohort("a"), cohort("b"), cohort("c", controls=0))
    failed = table(cohort("d"), [entry(cohort(), "svm", error="no good")])
    board = Leaderboard(
        [*(table(data, [entry(data, "svm"), entry(data, "knn")]) for data in cohorts), failed]
    )
    assert "Across 2 datasets" in board.verdict
    for name in "cd":
        assert f"Left out: {name}: 5 subject folds, seed 0, as it has no AUC to rank." in repr(board)


def test_patients_alone_have_a_sensitivity_and_no_auc():
    data = cohort(controls=0)
    board = Leaderboard([table(data, [entry(data, "svm", repeats=1, folds=1)], design="external")])
    assert board.table["auc"].isna().all()
    assert "| Entry | Sensitivity | 95% interval | Accuracy per recording |" in board.format("markdown")


def test_the_marks_follow_the_tests(board):
    first_table = board.format("markdown").partition("### Among comparable people")[0]
    cells = [line.split(" | ") for line in first_table.splitlines() if line.startswith("| ")]
    marks = {row[0][2:]: (row[3], row[4]) for row in cells}
    assert (marks["minmax+svm"], marks["majority"]) == (("yes", "best"), ("", "worse"))


def test_gaps_versions_and_warnings_are_told_once():
    data = cohort(missing=3)
    old, new = (entry(data, name, warnings=["did not\n converge"]) for name in ("knn", "svm"))
    old.versions["pdbench"] = "0.9"
    text = repr(single(old, new, data=data))
    assert "Missing: 3 feature values" in text
    assert "0.9 (knn); 1.0 (svm)" in text
    assert text.count("did not converge") == 1


def test_every_view_for_readers_says_research_only(board):
    views = [repr(board), board._repr_html_(), board.format("markdown"), board.format("latex")]
    assert all(NOTICE in view and "minmax+smote+svm" in view for view in views)


def test_printing_needs_no_slow_library():
    script = (
        "import sys, pdbench.report as report, tests.report.records as made; data = made.cohort();"
        "report.Leaderboard([made.table(data, [made.entry(data, 'svm')])]).print();"
        "sys.exit(' '.join({'matplotlib', 'jinja2', 'sklearn', 'scipy.stats'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
