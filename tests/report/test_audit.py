import json

import pandas as pd
import pytest

from pdbench.report import Audit
from tests.report.records import audit


def test_the_table_has_means_and_spreads(audited):
    table = Audit(audited).table.set_index(["entry", "protocol"])
    assert table.loc[("ros+forest", "rows"), ["accuracy", "accuracy_sd", "splits"]].tolist() == pytest.approx(
        [0.92, 0.02 * 2**0.5, 2]
    )
    assert table.at[("ros+forest", "claimed"), "accuracy"] == 0.9974
    assert ("majority", "claimed") not in table.index


def test_only_the_first_claim_is_in_the_table_and_all_are_in_claims():
    result = Audit(
        audit({"svm": [[0.9], [0.8], [0.7], [0.6]]}, [("svm", None, "rows"), ("svm", 0.6, "subjects")])
    )
    claimed = [row for row in json.loads(result.format("json")) if row["protocol"] == "claimed"]
    assert [row["accuracy"] for row in claimed] == [None]
    assert result.claims["rerun"].tolist() == [0.8, 0.6]
    assert pd.isna(result.claims.at[0, "reached"])
    assert "| svm | unknown | 0.90 | 0.80 | 0.70 | 0.60 |" in result.format("markdown")


@pytest.mark.parametrize(
    ("metric", "claim", "splits", "reached"),
    [
        ("accuracy", 0.95, [0.94, 0.952], "on average"),  # 0.946 rounds to the claim
        ("accuracy", 0.951, [0.94, 0.952], "best split only"),
        ("accuracy", 0.9531, [0.94, 0.952], "no"),
        ("accuracy", 1.0, [0.96, 0.98], "no"),  # 100% is not 1.0 to one decimal
        ("accuracy", 0.8, [0.9, 0.95], "on average"),
        ("rmse", 0.2, [0.1, 0.15], "on average"),
        ("rmse", 0.2, [0.19, 0.4], "best split only"),
        ("rmse", 0.2, [0.3, 0.4], "no"),
    ],
)
def test_whether_a_claim_is_reached(metric, claim, splits, reached):
    result = Audit(audit({"svm": [[0.5], splits, [0.5], [0.5]]}, [("svm", claim, "rows")], metric))
    assert result.claims.at[0, "reached"] == reached


def test_the_verdict_follows_the_highest_claim_and_ends_on_leakage(audited):
    verdict = Audit(audited).verdict
    assert verdict.startswith(
        "For ros+forest, the paper claims 0.9974 accuracy; here it is 0.96 when resampled"
    )
    assert "majority baseline scores 0.75" in verdict
    assert verdict.endswith(
        "About 0.16 of its 0.92 with rows split is leakage; on average over the 2 entries, the gap is 0.11."
    )


def test_without_claims_the_highest_leaky_score_leads():
    result = Audit(audit({"knn": [[0.8]] * 4, "svm": [[0.9], [0.9], [0.8], [0.6]]}))
    assert result.verdict.startswith("For svm, accuracy is 0.90")
    assert "Resampling" not in result.verdict
    assert "Claimed" not in result.format("markdown")


def test_balancing_the_test_rows_is_not_taken_for_leakage():
    record = audit({"rus+svm": [[0.8], [0.6], [0.5], [0.6]]})
    record.scores[0].splits[0]["balanced_accuracy"] = 0.6
    assert "no leakage" in Audit(record).verdict


@pytest.mark.parametrize(
    ("metric", "rows", "subjects", "words"),
    [
        ("accuracy", [0.7, 0.7], [0.75, 0.75], "no leakage"),
        ("accuracy", [0.8, 0.8], [0.6, 0.9], "within the spread between splits (sd 0.21)"),
        ("accuracy", [0.925, 0.925], [0.75, 0.75], "About 0.18 of its 0.93"),
        ("rmse", [0.2, 0.2], [0.45, 0.45], "Leakage hides about 0.25 of its RMSE"),
    ],
)
def test_the_verdict_claims_no_more_than_the_gap_shows(metric, rows, subjects, words):
    assert words in Audit(audit({"svm": [rows, rows, rows, subjects]}, metric=metric)).verdict


@pytest.mark.parametrize(("resampled", "told"), [(0.914, False), (0.916, True)])
def test_resampling_lifts_a_score_only_if_the_printed_figures_differ(resampled, told):
    verdict = Audit(audit({"ros+svm": [[resampled], [0.906], [0.5], [0.75]]})).verdict
    assert ("lifts its balanced accuracy" in verdict) is told


def test_claims_about_other_data_are_not_judged(audited):
    result = Audit(audited.model_copy(update={"same_data": False}))
    assert result.verdict.startswith("The paper's claims are about other data than cohort")


def test_a_failed_entry_is_shown_with_its_cause():
    result = Audit(audit({"svm": ["too few rows"] * 4, "majority": [[0.75]] * 4}))
    assert result.failed == {"svm": "too few rows"}
    assert repr(result).count("too few rows") == 1
    assert "leakage cannot be measured" in result.verdict


def test_fifty_missed_claims_take_one_line_with_the_furthest_first():
    scores = {f"model{number}": [[0.9 - number / 100]] * 4 for number in range(50)}
    text = repr(Audit(audit(scores, [(name, 0.99, "rows") for name in scores])))
    (line,) = [line for line in text.splitlines() if line.startswith("Not reached")]
    assert line.startswith("Not reached: model49 (0.41 against 0.99)")
    assert line.endswith("and 44 more.")
    assert text.count("(leaky)") == 4


def test_a_first_claim_in_another_metric_is_not_shown_as_unknown():
    figures = [[0.9], [0.8], [0.7], [0.6]]
    record = audit(
        {"svm": figures, "knn": figures},
        [("svm", 0.91, "rows"), ("svm", 0.85, "rows"), ("knn", 0.77, "rows")],
    )
    record.claims[0].scores, record.claims[2].scores = {"auc": 0.91}, {"auc": 0.77}
    text = Audit(record).format("markdown")
    assert "| svm | 0.85 |" in text
    assert "| knn | AUC 0.77 |" in text
    assert "the paper claims 0.85 accuracy" in text
    assert "unknown" not in text


@pytest.mark.parametrize(
    ("first", "protocol", "heading"),
    [
        (0.95, "resampled_first", "resampled first (leaky)"),
        (0.9, "resampled_first", "rows (leaky)"),  # with no sampler, the two are one column
        (0.95, "subjects", "unseen subjects"),
    ],
)
def test_the_papers_own_protocol_is_marked(first, protocol, heading):
    result = Audit(audit({"svm": [[first], [0.9], [0.7], [0.6]]}, [("svm", 0.99, protocol)]))
    marked = [column.heading for column in result.sheet().columns if "Paper's" in column.heading]
    assert marked == [f"Paper's protocol: {heading}"]
    assert sum("paper's" in text.get_text() for text in result.plot().axes[0].get_xticklabels()) == 1


def test_entries_claimed_under_different_protocols_are_told_apart(audited):
    assert "The paper's protocol is resampled first for ros+forest; rows for svm." in repr(Audit(audited))
