"""python -m benchmarks.null [COHORTS [WAY...]]

For each way of collecting and filing a study with no signal: how often it is refused, how often the advice then leads
to a leak, and how often it loads and beats chance. Then, for sound studies, how often they are refused.
"""

import sys
from collections import Counter

import numpy as np
from joblib import Parallel, delayed

from benchmarks.null.battery import EVERY_KIND, advice_leaks, findings, refusal
from benchmarks.null.ways import NULL, SOUND

SEED = 2027  # the guards' limits were set on other seeds
SOUND_PER_NULL = 5


def cases(way, count):
    return (way(np.random.default_rng([SEED, number])) for number in range(count))


def null_row(name, count):
    refused, leaks, any_entry, alone = 0, 0, 0, Counter()
    for case in cases(NULL[name], count):
        if refusal(case):
            refused, leaks = refused + 1, leaks + advice_leaks(case)
        else:
            found, by_entry = findings(case, EVERY_KIND, repeats=1)
            any_entry += found
            alone.update(entry for entry, beats in by_entry.items() if beats)
    shares = (total / count for total in (refused, leaks, any_entry, max(alone.values(), default=0)))
    return f"| {name} | {' | '.join(f'{share:.0%}' for share in shares)} |"


def sound_row(name, count):
    return f"| {name} | {np.mean([refusal(case) is not None for case in cases(SOUND[name], count)]):.1%} |"


def main(count, wanted):
    tables = (
        (
            "| No signal | Refused | Advice leaks | Any entry beats chance | Worst entry alone |",
            NULL,
            null_row,
            count,
        ),
        ("| Sound | Refused |", SOUND, sound_row, count * SOUND_PER_NULL),
    )
    for heading, ways, row, cohorts in tables:
        print(f"\n{heading}\n|---|{'--:|' * (heading.count('|') - 2)}")
        rows = (delayed(row)(name, cohorts) for name in ways if not wanted or name in wanted)
        for line in Parallel(-1, return_as="generator")(rows):
            print(line, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 60, sys.argv[2:])
