import re

from pdbench import Leaderboard
from pdbench.report.checklist import checklist
from pdbench.report.methods_paragraph import methods
from pdbench.store.records import ImportRecord
from tests.report.records import cohort, entry, table


def items(*entries, data=None):
    return checklist(Leaderboard([table(data or cohort(), list(entries))]).rankings[0])[0].set_index("item")


def test_every_item_is_filled_in_or_left_to_the_authors():
    found = items(entry(cohort(), "smote+svm"))
    assert len(found) == 52
    assert {int(item.rstrip("abcdefg")) for item in found.index} == set(range(1, 28))
    assert (found["from_pdbench"] + found["for_the_authors"]).all()
    assert set(found.loc[["17", "18a", "5b", "14"], "status"]) == {"for the authors"}
    assert "smote" in found["from_pdbench"]["13"]
    assert "40 subjects (24 patients, 16 controls)" in found["from_pdbench"]["21"]


def test_imported_work_is_left_to_the_authors():
    imported = entry(cohort(), "net").model_copy(
        update={"imported": ImportRecord(folds_checked=True, per_subject=False)}
    )
    assert set(items(imported).loc[["12a", "12b", "12c", "12g", "13"], "status"]) == {"partly filled in"}


def test_the_methods_and_the_verdict_never_say_entry(board):
    assert not re.search(r"\bentr(y|ies)\b", methods(board.rankings[0]) + board.verdict, re.IGNORECASE)
