from pdbench.report import Leaderboard, details
from tests.report.records import cohort, entry, table


def test_the_hard_subjects_say_who_is_always_wrong_and_how_many_are_not_listed():
    # One entry calls everyone a patient and the other nobody, so each subject is wrong in exactly one.
    data = cohort(patients=110, controls=100, each=1)
    entries = [entry(data, "all", threshold=0.0), entry(data, "none", threshold=1.0)]
    (ranking,) = Leaderboard([table(data, entries)]).rankings
    frame, sheet = details.findings(ranking)["subjects"]
    assert sheet.subtitle == "Called wrongly by every entry: 0 subjects."
    assert (len(sheet.rows), len(frame)) == (100, 210)
    assert "the first 100 of 210 subjects" in sheet.legend[-1]


def test_the_hard_subjects_are_all_listed_in_the_order_of_their_chart(board):
    _, sheet = details.findings(board.rankings[0])["subjects"]
    charted = [text.get_text() for text in board.plot("mistakes").axes[0].get_yticklabels()]
    means = (
        board.predictions.query("entry not in ['majority', 'covariates']")
        .groupby(["entry", "repeat", "subject", "label"], observed=True)["probability"]
        .mean()
        .reset_index()
    )
    wrong = ((means["probability"] > 0.5) != means["label"]).groupby(means["subject"], observed=True).mean()
    listed = sheet.columns[0].cells
    assert listed[:20] == charted
    assert list(wrong[listed]) == sorted(wrong[wrong > 0], reverse=True)


def test_without_covariates_every_form_says_that_age_and_sex_went_unchecked(board, tmp_path):
    plain = Leaderboard([table(cohort(), [entry(cohort(), "svm")])])
    forms = [repr(plain), plain._repr_html_(), plain.format("markdown"), plain.format("latex")]
    forms.append(plain.report(tmp_path / "report.html").read_text(encoding="utf-8"))
    assert all("Age and sex went unchecked" in text for text in forms)
    assert "went unchecked" not in repr(board)
