"""A run deletes nothing; `clean` deletes only what is superseded; and all that was tried is counted."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import pdbench
from pdbench.api import results as api
from pdbench.evaluation import requests, software
from pdbench.report.methods_paragraph import methods
from pdbench.store.folder import Store
from pdbench.store.records import FoldResult
from tests.cohorts import cohort

QUIET = {"jobs": 1, "verbose": False}
FORMAT_1 = Path(__file__).parents[1] / "fixtures/v1/store"


def mine(neighbours):
    return {"knn": {"name": "mine", "n_neighbors": neighbours}}


def repeats(board):
    return dict(board.table[["entry", "repeats"]].values)


def fits(folder):
    return {path: path.read_bytes() for path in folder.rglob("r*-f*.jsonl")}


def others(board):
    return [len(ranking.others) for ranking in board.rankings]


@pytest.fixture
def runs(tmp_path):
    return tmp_path / "runs"


def test_a_short_search_supersedes_a_long_one_which_returns_without_a_fit(run, runs):
    long, _ = run(tune=3)
    run(tune=1)
    assert "Superseded, so not ranked: tuned_knn [trials=3]" in repr(pdbench.leaderboard(runs))
    everything = pdbench.leaderboard(runs, all=True)
    row = everything.table.set_index("entry").loc["tuned_knn [trials=3]"]
    assert (row["status"], row["auc"]) == ("superseded", long.table.set_index("entry").at["tuned_knn", "auc"])
    assert "tuned_knn [trials=3]" in set(everything.predictions["entry"])
    assert everything.verdict == pdbench.leaderboard(runs).verdict

    assert run(tune=3)[1] == 0
    pd.testing.assert_frame_equal(pdbench.leaderboard(runs).predictions, long.predictions)
    assert "tuned_knn [trials=1]" in repeats(pdbench.leaderboard(runs, all=True))


def test_a_small_run_after_an_upgrade_keeps_the_large_one_says_so_and_is_no_new_setting(
    run, runs, monkeypatch
):
    run(repeats=3)
    before, version = fits(runs), software._version
    monkeypatch.setattr(software, "_version", lambda name: "99" if name == "numpy" else version(name))
    board, _ = run()
    assert before.items() < fits(runs).items()
    old = f"[numpy={version('numpy')}]"
    assert f"knn {old} with 6 fits against 2 here" in repr(pdbench.leaderboard(runs))
    assert repeats(pdbench.leaderboard(runs, all=True)) == {
        "knn": 1,
        "majority": 1,
        f"knn {old}": 3,
        f"majority {old}": 3,
    }
    assert others(board) == others(pdbench.leaderboard(runs)) == [0]


def test_other_predictions_under_other_versions_are_no_new_setting(run, runs, monkeypatch):
    run()
    monkeypatch.setattr(software, "own_code", lambda: "edited")
    save = Store.save

    def shifted(store, table, entry, subfolder, name, result):
        result.probability = [value / 2 for value in result.probability]
        save(store, table, entry, subfolder, name, result)

    monkeypatch.setattr(Store, "save", shifted)
    assert others(run()[0]) == [0]
    assert "knn [other pdbench code]" in repeats(pdbench.leaderboard(runs, all=True))


def test_a_run_inside_another_loses_nothing_and_clean_leaves_both_alone(run, runs, monkeypatch):
    data, save, cleaned = cohort(8), Store.save, []
    cv = {"file": runs.parent / "folds.csv"}  # the same folds under any seed
    cv["file"].write_text(
        "subject,fold\n" + "".join(f"{name},{n}\n" for n, name in enumerate(data.subject_ids))
    )

    def meanwhile(*arguments):
        save(*arguments)
        monkeypatch.setattr(Store, "save", save)
        pdbench.compare(data, ["knn"], cv=cv, seed=1, results=runs, **QUIET)
        cleaned.append(pdbench.clean(runs, yes=True))

    monkeypatch.setattr(Store, "save", meanwhile)
    run(data=data, folds=cv)
    assert cleaned[0].empty
    assert len(fits(runs)) == 4 * 8
    assert set(repeats(pdbench.leaderboard(runs, all=True))) == {
        "knn",
        "majority",
        "knn [seed=0]",
        "majority [seed=0]",
    }
    assert len(pdbench.clean(runs, yes=True)) == 2


def test_a_timeout_in_an_added_repeat_is_shown_and_leaves_the_others_ranked(run, runs):
    first, _ = run("random_forest")
    for board in (run("random_forest", repeats=2, timeout=1e-6)[0], pdbench.leaderboard(runs)):
        assert "timeout" in board.failed["random_forest"]
        forest = "entry == 'random_forest'"
        assert board.predictions.query(forest).to_dict("list") == first.predictions.query(forest).to_dict(
            "list"
        )


def test_a_failure_never_replaces_a_fold_that_another_run_finished(run, runs):
    board, _ = run()
    (table,) = Store(runs).tables()
    Store(runs).save(table, table.entries[0], "folds", "r0-f0", FoldResult(repeat=0, fold=0, error="late"))
    pd.testing.assert_frame_equal(pdbench.leaderboard(runs).table, board.table)


def test_failed_or_interrupted_settings_leave_the_finished_ones_current(run, runs, monkeypatch):
    good, _ = run(mine(3))
    run(mine(500))
    board = pdbench.leaderboard(runs)
    assert "Ranked on earlier results" in repr(board)
    pd.testing.assert_frame_equal(board.predictions, good.predictions)

    def stopped(*arguments):
        yield next(execute(*arguments))
        raise KeyboardInterrupt

    execute = requests.execute
    with monkeypatch.context() as patch:
        patch.setattr(requests, "execute", stopped)
        with pytest.raises(KeyboardInterrupt):
            pdbench.compare(cohort(), [mine(5)], cv={"folds": 2, "repeats": 1}, results=runs, **QUIET)
    assert pdbench.clean(runs, yes=True).empty
    pd.testing.assert_frame_equal(pdbench.leaderboard(runs).predictions, good.predictions)
    assert run(mine(5))[1] == 1


def test_fewer_permutations_keep_the_more(run, runs):
    run(permutations=4)
    run(permutations=2)
    assert pdbench.leaderboard(runs).table.set_index("entry").at["knn", "permutations"] == 4


def test_audits_of_one_name_are_all_kept_and_clean_spares_the_fits_they_share(runs):
    def audit(model, splits=2):
        return pdbench.audit(
            {"dataset": cohort(), "models": [model], "paper": {"splits": splits}}, results=runs, **QUIET
        )

    def titles(**options):
        return [
            audit.title.removeprefix("Audit of python on cohort ")
            for audit in pdbench.leaderboard(runs, **options).audits
        ]

    audit("logistic"), audit(mine(3)), audit(mine(3)), audit(mine(7))
    assert sorted(titles()) == ["[entries=logistic, model=logistic]", "[entries=mine, model=knn]"]
    (old,) = (title for title in titles(all=True) if "superseded" in title)
    assert "n_neighbors=3" in old
    assert "n_neighbors=3" in repr(pdbench.leaderboard(runs, all=True))
    before = len(fits(runs))
    assert pdbench.clean(runs, yes=True)["fits"].tolist() == [before - len(fits(runs))] == [3 * 2]
    assert titles(all=True) == titles()


def test_reruns_of_one_name_are_corrected_as_if_they_had_been_run_together(run, runs):
    data, counts = cohort(signal=0.5, seed=2), (1, 3, 9, 15)
    together = pdbench.compare(
        data, [{"knn": {"n_neighbors": count}} for count in counts], cv={"folds": 2, "repeats": 2}, **QUIET
    ).rankings[0]
    best = together.entries[together.voice[0]].model.parameters["n_neighbors"]
    for count in (*counts, best):
        board, _ = run(mine(count), data, repeats=2)
    expected = together.comparison.winner.corrected_auc
    assert board.rankings[0].comparison.winner.corrected_auc == pytest.approx(expected)
    assert expected < together.comparison.winner.auc - 0.01
    assert "allowing for 3 other settings" in board.verdict
    assert f"{expected:.2f} once corrected" in board.verdict
    assert "also counted 3 other settings" in methods(board.rankings[0])

    assert pdbench.clean(runs, yes=True)["deleted"].tolist() == [True] * 3
    assert len(fits(runs)) == 2 * 4
    pd.testing.assert_frame_equal(pdbench.leaderboard(runs).table, board.table)
    assert pdbench.leaderboard(runs).verdict == board.verdict
    recipe = {"dataset": data, "models": [mine(best)], "cv": {"folds": 2, "repeats": 2}}
    card = pdbench.train(recipe, results=runs, **QUIET).card.validation
    assert (card.picked_among, card.corrected_auc) == (4, pytest.approx(expected))


def test_other_names_seeds_folds_and_features_count_but_other_people_do_not(run, runs):
    data = cohort(signal=1.5)
    alone, _ = run(data=data)
    assert others(run("logistic", data)[0]) == [1]
    assert others(run(data=data, seed=1)[0]) == [2]
    assert others(run(data=data, folds=3)[0]) == [3]
    assert others(run(data=replace(data, name="fewer", X=data.X[:, :2], features=data.features[:2]))[0]) == [
        4
    ]
    assert others(run(data=cohort(seed=1))[0]) == [0]
    p = [board.table.set_index("entry").at["knn", "p_chance"] for board in (alone, run(data=data)[0])]
    assert p[1] == pytest.approx(p[0] * 5 * 9)


def test_clean_spares_what_became_current_while_it_was_asking(run, runs, monkeypatch):
    run(mine(3)), run(mine(7))
    before = fits(runs)
    monkeypatch.setattr(api, "confirm_deletion", lambda table: bool(run(mine(3))))
    assert pdbench.clean(runs)["deleted"].tolist() == [False]
    assert fits(runs) == before


def test_a_store_of_format_1_takes_new_runs_beside_the_old(run, runs):
    shutil.copytree(FORMAT_1, runs)
    before, old = fits(runs), pdbench.leaderboard(runs)
    record = old.rankings[0].record.data
    rows = len(record.rows)
    data = replace(
        cohort(rows, 1),
        y=pd.array(record.labels).to_numpy(int),
        subjects=pd.Series(record.subjects).to_numpy(),
    )
    board, _ = run(data=data)
    assert others(board) == [len(old.rankings[0].voice)] == [2]
    assert before.items() < fits(runs).items()
    both = pdbench.leaderboard(runs)
    kept = both.table[both.table["data_hash"] == old.table["data_hash"][0]]
    assert kept["auc"].tolist() == old.table["auc"].tolist()
    assert len(both.audits) == 1
    assert pdbench.clean(runs, yes=True).empty
