import pdbench
from tests.cohorts import cohort


def permuted(signal, most, **options):
    models = ["logistic", "knn"]
    board = pdbench.compare(
        cohort(30, signal=signal),
        models,
        cv={"folds": 3, "repeats": 1},
        permutations=most,
        verbose=False,
        **options,
    )
    return board.table.set_index("entry").loc[models]


def test_it_stops_once_the_answer_is_clear():
    noise, strong = permuted(0, 1000), permuted(3, 1000)
    assert noise["permutations"].max() <= 68
    assert noise["p_permutation"].min() > 0.05
    assert strong["permutations"].tolist() == [102, 102]
    assert strong["p_permutation"].tolist() == [1 / 103] * 2


def test_a_longer_run_gives_the_same_from_stored_shuffles(tmp_path):
    columns = ["permutations", "p_permutation"]
    assert permuted(3, 25, results=tmp_path)["permutations"].tolist() == [25, 25]
    assert permuted(3, 60, results=tmp_path)[columns].equals(permuted(3, 60)[columns])
