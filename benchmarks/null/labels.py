"""Simulated studies with a score, with three classes, or with a label that changes within a person."""

import numpy as np

from benchmarks.null.cohorts import Case, named, shuffled, study

SCORE = {"subject": "id", "target": "continuous"}
CLASSES = {"subject": "id", "target": "multiclass"}


def measures(table):
    return table.filter(regex=r"^m\d")


def with_effect(table, rng, size, cause):
    """The measures move with `cause`, each by its own amount."""
    X = measures(table)
    shift = size * np.outer((cause - cause.mean()) / cause.std(), rng.normal(size=X.shape[1]))
    return table.assign(**(X + shift * X.std().to_numpy()))


def scored(rng, takes=None, **settings):
    table = study(rng, takes, **settings)
    return table.assign(label=rng.gamma(6, 5, table["person"].max() + 1).round()[table["person"]])


def three_classes(rng, takes=None, **settings):
    table = study(rng, takes, **settings)
    return table.assign(label=rng.permutation(table["person"].max() + 1)[table["person"]] % 3)


def visits(rng, takes=2, slope=0.0, **settings):
    """Four visits a person. The score rises by `slope` a visit, beside a spread of 3 that no order explains."""
    table = scored(rng, (4 * takes,) * 2, **settings)
    visit = table["take"] // takes
    change = rng.normal(0, 3, (table["person"].max() + 1, 4))[table["person"], visit]
    return table.assign(visit=visit + 1, label=(table["label"] + slope * visit + change).round(1))


def states(rng, takes=(3, 3), **settings):
    """Each person is recorded off medication, then on it."""
    table = study(rng, (sum(takes),) * 2, **settings)
    return table.assign(label=(table["take"] >= takes[0]).astype(int))


def _share(table):
    return table["label"].rank(pct=True).to_numpy()


def _more_takes(table, settings):
    """From one take for the lowest label to six for the highest."""
    return Case(table[table["take"] < 6 * _share(table)], settings)


def _blanks(table, rng, settings, most):
    X = measures(table)
    return Case(table.assign(**X.mask(rng.random(X.shape) < most * _share(table)[:, None])), settings)


def _rating(rng, takes=None):
    table = scored(rng, takes)
    part = 0.7 * table["label"] + rng.normal(0, 2.5, table["person"].max() + 1)[table["person"]]
    return Case(table.assign(part3=part.round()), SCORE)


def _numbered_by_score(rng):
    table = scored(rng).sort_values(["label", "person"])
    return Case(table.assign(code=100 + (table["person"].diff() != 0).cumsum()), SCORE)


def _drift(rng):
    """The microphone ages while the disease worsens."""
    table = visits(rng, slope=3)
    return Case(with_effect(table, rng, 0.5, table["visit"]), SCORE | {"case": "visit"})


def _days_as_feature(rng):
    table = visits(rng, takes=1, slope=6)
    days = 90 * table.pop("visit") + rng.normal(0, 10, len(table))
    return Case(table.assign(elapsed=days), SCORE | {"case": "none"})


def _visits_as_subjects(rng):
    table = visits(rng, takes=1)
    return Case(shuffled(table.assign(id=table["id"] + "_V" + table.pop("visit").astype(str)), rng), SCORE)


def _states_as_subjects(rng):
    return Case(named(states(rng, (3, 6), noise=0.5), "S{person:02}_{group}"))


def _more_takes_in_worse_visits(rng):
    table = visits(rng, takes=6, noise=10)
    worse = table.groupby("person")["label"].rank(pct=True)
    return Case(table[table["take"] % 6 < 6 * worse], SCORE | {"case": "visit"})


NULL = {
    "a score": lambda rng: Case(scored(rng), SCORE),
    "a score, more takes for the severe": lambda rng: _more_takes(scored(rng, (6, 6), noise=10), SCORE),
    "a score, blanks from 0 to 6%": lambda rng: _blanks(scored(rng), rng, SCORE, 0.06),
    "a score, blanks from 0 to 30%": lambda rng: _blanks(scored(rng), rng, SCORE, 0.3),
    "a score, and a part of it": _rating,
    "a score, a part of it, one take": lambda rng: _rating(rng, (1, 1)),
    "a score, people numbered by it": _numbered_by_score,
    "a score, no ids": lambda rng: Case(scored(rng).drop(columns="id"), SCORE | {"subject": "none"}),
    "three classes": lambda rng: Case(three_classes(rng), CLASSES),
    "three classes, unequal takes": lambda rng: _more_takes(three_classes(rng, (6, 6), noise=10), CLASSES),
    "three classes, uneven blanks": lambda rng: _blanks(three_classes(rng), rng, CLASSES, 0.3),
    "visits": lambda rng: Case(visits(rng, slope=3), SCORE | {"case": "visit"}),
    "visits, with a drift": _drift,
    "visits, their number a feature": lambda rng: Case(visits(rng, slope=6), SCORE | {"case": "none"}),
    "visits, days a feature": _days_as_feature,
    "visits, more takes in worse ones": _more_takes_in_worse_visits,
    "visits as subjects": _visits_as_subjects,
    "on and off, 2 takes against 6": lambda rng: Case(
        states(rng, (2, 6), noise=10), {"subject": "id", "case": "label"}
    ),
    "on and off, no `case`": lambda rng: Case(states(rng)),
    "on and off as subjects": _states_as_subjects,
}


def _real(make, settings, sort=()):
    def way(rng):
        table = make(rng, people=rng.integers(16, 250))
        table = with_effect(table, rng, rng.uniform(0, 1), table["label"])
        return Case(table.sort_values([*sort, "person", "take"]), settings)

    return way


def _one_take(rng, **settings):
    return scored(rng, (1, 1), **settings)


SOUND = {
    "a real score": _real(scored, SCORE),
    "a real score, one row each, sorted by it": _real(_one_take, SCORE, ["label"]),
    "three real classes": _real(three_classes, CLASSES, ["label"]),
    "real visits": _real(lambda rng, **settings: visits(rng, slope=3, **settings), SCORE | {"case": "visit"}),
    "real states, each row a case": _real(states, {"subject": "id", "case": "none"}),
}
