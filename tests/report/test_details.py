from pdbench.report import Leaderboard, details
from tests.report.records import cohort, entry, table


def test_the_hard_subjects_say_who_is_always_wrong_and_how_many_are_not_listed():
    # One entry calls everyone a patient and the other nobody, so each subject is wrong in exactly one.
    entries = [entry(cohort(), "all", threshold=0.0), entry(cohort(), "none", threshold=1.0)]
    (ranking,) = Leaderboard([table(cohort(), entries)]).rankings
    frame, sheet = details.findings(ranking)["subjects"]
    assert sheet.subtitle == "Called wrongly by every entry: 0 subjects."
    assert (len(sheet.rows), len(frame)) == (8, 40)
    assert "the first 8 of 40 subjects" in sheet.legend[-1]
