"""Simulated studies. Each way of collecting or filing one is a function of a random generator."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

TRUTH = ["person", "take", "site", "age", "sex"]
"""What the simulation knows of each row. pdbench sees only what a way copies into another column."""


@dataclass
class Case:
    table: pd.DataFrame
    settings: dict = field(default_factory=lambda: {"subject": "id"})
    test: pd.DataFrame | None = None

    @property
    def files(self):
        """The training table and the test table, as the user has them."""
        return [None if table is None else table.drop(columns=TRUTH) for table in (self.table, self.test)]


def study(rng, takes=None, signal=0.0, noise=None, tasks=0.0, sites=0.0, people=None):
    """A row per recording, by class and person. Features are correlated, and a third are skewed.

    Each person has a voice of their own; `noise` is how much their takes vary, beside a spread of 1 between people.
    `takes` gives a number for the controls and one for the patients, or a function that draws each person's.
    """
    people, width = people or rng.integers(24, 81), rng.choice([6, 12, 24])
    label = (np.arange(people) >= people * rng.uniform(0.3, 0.7)).astype(int)
    takes = takes or (rng.integers(2, 7),) * 2
    person = np.repeat(np.arange(people), takes(label) if callable(takes) else np.take(takes, label))
    take = np.arange(len(person)) - np.searchsorted(person, person)
    site, sex = rng.integers(4, size=people), rng.integers(2, size=people)
    age = rng.normal(60, 8, people).round() + 8 * label
    voice = rng.normal(size=(people, width)) + signal * label[:, None] * rng.normal(size=width)
    voice += sites * (rng.normal(size=(4, width))[site] + sex[:, None] * rng.normal(size=width))
    X = voice[person] + (noise or rng.uniform(0.2, 1)) * rng.normal(size=(len(person), width))
    X += tasks * rng.normal(size=(take.max() + 1, width))[take]
    X = X @ (np.eye(width) + rng.normal(size=(width, width)) * 0.7 / np.sqrt(width))
    X[:, ::3] = np.exp(X[:, ::3] / 2)
    known = {"person": person, "take": take, "site": site[person], "age": age[person], "sex": sex[person]}
    table = pd.DataFrame(X).add_prefix("m").assign(label=label[person], **known)
    return named(table, "S{person:02}")


def named(table, scheme):
    """The table with an `id` for each row, such as S07_a1.wav."""
    facts = table[[*TRUTH, "label"]].astype(int).to_dict("records")
    first = table.groupby("label")["person"].min()
    for row, fields in enumerate(facts):
        fields |= {
            "row": row,
            "centre": fields["person"] // 4,
            "group": ("HC", "PD")[fields["label"]],
            "number": fields["person"] - first[fields["label"]],
        }
        fields |= {
            "letter": "aeiouy"[fields["take"] % 6],
            "session": fields["take"] // 2,
            "again": fields["take"] % 2,
        }
    return table.assign(id=[scheme.format(**fields) for fields in facts])


def shuffled(table, rng):
    return table.iloc[rng.permutation(len(table))].reset_index(drop=True)


def with_blanks(table, rng, controls, patients):
    measures = table.filter(regex=r"^m\d")
    share = np.where(table["label"], patients, controls)[:, None]
    return table.assign(**measures.mask(rng.random(measures.shape) < share))


def anonymous(table):
    return Case(table.drop(columns="id"), {"subject": "none"})


def rounded(table):
    """A copy as another program would save it, under new ids."""
    return named(table.round(3), "X{person:02}")


def filed_twice(rng):
    table = study(rng, (1, 1))
    twins = rounded(table.sample(frac=rng.uniform(0.1, 1), random_state=rng))
    return Case(shuffled(pd.concat([table, twins]), rng))


def copy_as_test(rng):
    table = study(rng)
    return Case(table, test=rounded(table))


def other_takes_as_test(rng):
    table = study(rng)
    return Case(table[table["take"] > 0], test=named(table[table["take"] == 0], "X{person:02}"))


def unequal_test(rng):
    table = study(rng, (6, 6), people=120)
    tested = table["person"] % 2 == 1
    return Case(table[~tested], test=table[tested & (table["take"] < 1 + 5 * table["label"])])


def by_session(rng):
    table = named(study(rng, (6, 6)), "S{person:02}_visit{session}_{row:04}.wav")
    return Case(table, {"subject": {"column": "id", "pattern": "^(.+)_"}})


def by_task(rng):
    table = named(study(rng), "{group}_A{take}_{person:04}.wav")
    return Case(table, {"subject": {"column": "id", "pattern": "^(.+)_"}})


def with_rating(rng):
    table = study(rng)
    rating = rng.normal(20, 10, table["person"].max() + 1).round()[table["person"]] + 12 * table["label"]
    return Case(table.assign(**{rng.choice(["UPDRS_III", "HoehnYahr", "dose_mg"]): rating}))


def _numbered_takes(rng):
    table = study(rng, (2, 6)).sample(frac=0.95, random_state=rng).sort_index()
    return Case(table.assign(trial=table["take"] + 1))


def _by_age(rng):
    table = study(rng).sort_values(["age", "person"])
    return anonymous(table.assign(Age=table["age"]))


def _takes(*takes):
    return lambda rng: Case(study(rng, takes, noise=rng.choice([0.5, 10])))


def _names(scheme, takes=None):
    """Every file is its own subject, in an order that says nothing."""
    return lambda rng: Case(shuffled(named(study(rng, takes, tasks=rng.uniform(0, 1)), scheme), rng))


NULL = {
    "equal takes": lambda rng: Case(study(rng)),
    "2 takes against 6": _takes(2, 6),
    "1 take against 4": _takes(1, 4),
    "7 takes against 3": _takes(7, 3),
    "one more take on average": lambda rng: Case(study(rng, lambda y: 1 + rng.poisson(1.5 + y), noise=10)),
    "2 against 6, sorted by a feature": lambda rng: Case(study(rng, (2, 6), noise=10).sort_values("m1")),
    "2 against 6, with a column of takes": _numbered_takes,
    "2 tasks against 6": lambda rng: Case(study(rng, (2, 6), tasks=rng.uniform(0.2, 1))),
    "1 against 6 in a test set": unequal_test,
    "blanks, 3% against 6%": lambda rng: Case(with_blanks(study(rng), rng, 0.03, 0.06)),
    "blanks, 2% against 25%": lambda rng: Case(with_blanks(study(rng), rng, 0.02, 0.25)),
    "S00a1.wav": _names("S{person:02}a{take}.wav"),
    "S00/a1.wav": _names("S{person:02}/a{take}.wav"),
    "a1_S00.wav": _names("a{take}_S{person:02}.wav"),
    "S01a": _names("S{person:02}{letter}"),
    "task/S00.wav": _names("task_{letter}/S{person:02}.wav"),
    "S00_a_1.wav": _names("S{person:02}_{session}_{again}.wav", (6, 6)),
    "PD/a/01.wav": _names("{group}/{letter}/{number:02}.wav"),
    "1011": _names("1{person:02}{take}x"),
    "rec0001.wav": _names("rec{row:04}.wav"),
    "sessions as subjects": by_session,
    "tasks as subjects": by_task,
    "no ids, by person": lambda rng: anonymous(study(rng)),
    "no ids, by age": _by_age,
    "no ids, by take": lambda rng: anonymous(study(rng).sort_values(["take", "person"])),
    "no ids, shuffled": lambda rng: anonymous(shuffled(study(rng), rng)),
    "rounded copies": filed_twice,
    "a rounded copy as test set": copy_as_test,
    "other takes as test set": other_takes_as_test,
    "a clinical rating": with_rating,
}
"""No voice here says anything about the disease."""


def _real(rng, takes=None, **settings):
    takes = takes or (rng.choice([1, 1, 3, 6]),) * 2
    return study(rng, takes, signal=rng.uniform(0, 1), people=rng.integers(16, 250), **settings)


def _renumbered(table, by):
    table = table.sort_values(["label", *by, "person", "take"])
    return table.assign(person=pd.factorize(table["person"])[0])


def _declared(rng):
    table = named(_renumbered(_real(rng, sites=1), ["site", "sex"]), "C{site}_{group}_{person:03}")
    table = table.assign(clinic=table["site"], gender=table["sex"], years=table["age"])
    return Case(table, {"subject": "id", "covariates": ["clinic", "gender", "years"]})


def _file_names(rng):
    table = named(_real(rng, (6, 6), tasks=1), "{letter}/{group}_{number:02}_{letter}{again}.wav")
    return Case(table, {"subject": {"column": "id", "pattern": r"/(\w\w_\d+)"}})


def _spread(rng):
    """Patients differ from each other far more than controls do."""
    table = _real(rng)
    measures = table.filter(regex=r"^m\d")
    factor = 1 + table["label"].to_numpy()[:, None] * rng.uniform(0, 2, measures.shape[1])
    return Case(table.assign(**(measures - measures.median()) * factor))


def _winding(rng):
    """The class depends on two features together, and on neither alone."""
    table = _real(rng, noise=0.3)
    centred = table.groupby("person")[["m1", "m2"]].transform("mean")
    return Case(table.assign(label=(centred["m1"] * centred["m2"] > 0).astype(int)))


def _other_people(rng):
    table = _real(rng)
    return Case(table[table["person"] % 2 == 0], test=table[table["person"] % 2 == 1].round(3))


SOUND = {
    "plain": lambda rng: Case(_real(rng)),
    "patients vary more": _spread,
    "a winding border": _winding,
    "unequal takes": lambda rng: Case(_real(rng, lambda y: 1 + rng.poisson(1 + 2 * y))),
    "one row each, no ids": lambda rng: anonymous(_real(rng, (1, 1))),
    "sorted by a feature": lambda rng: Case(_real(rng).sort_values("m1")),
    "sorted by take": lambda rng: Case(_real(rng, (4, 4), tasks=1).sort_values(["take", "person"])),
    "two decimals": lambda rng: Case(_real(rng).round(2)),
    "blanks at random": lambda rng: Case(with_blanks(_real(rng), rng, 0.08, 0.08)),
    "tasks in file names": _file_names,
    "sites and sex, declared": _declared,
    "sites in ids, undeclared": lambda rng: Case(named(_real(rng, sites=0.4), "C{site}_{group}_{person:03}")),
    "sorted by site, undeclared": lambda rng: Case(
        named(_renumbered(_real(rng, sites=0.4), ["site"]), "S{person:03}")
    ),
    "ids of centre and number": lambda rng: Case(named(_real(rng, (3, 3)), "{centre:02}-{person:03}")),
    "other people as test set": _other_people,
}
"""Studies with a real signal and right subjects, which must load."""
