"""python -m benchmarks.null [COHORTS [WAY...]]

For each way of collecting and filing a study with no signal: how often it is refused, how often the advice then leads
to a leak, and how often it loads and beats chance. Then, for sound studies, how often they are refused.
"""

import sys
from collections import Counter

import numpy as np

from benchmarks.null.battery import EVERY_KIND, advice_leaks, findings, refusal
from benchmarks.null.cohorts import NULL, SOUND

SEED = 2027  # the guards' limits were set on other seeds
SOUND_PER_NULL = 5


def cases(way, count):
    return (way(np.random.default_rng([SEED, number])) for number in range(count))


def main(count, wanted):
    print(
        "| No signal | Refused | Advice leaks | Any entry beats chance | Worst entry alone |\n|---|--:|--:|--:|--:|"
    )
    for name in (name for name in NULL if not wanted or name in wanted):
        refused, leaks, any_entry, alone = 0, 0, 0, Counter()
        for case in cases(NULL[name], count):
            if refusal(case):
                refused, leaks = refused + 1, leaks + advice_leaks(case)
            else:
                found, by_entry = findings(case, EVERY_KIND, repeats=1, jobs=None)
                any_entry += found
                alone.update(entry for entry, beats in by_entry.items() if beats)
        shares = (own / count for own in (refused, leaks, any_entry, max(alone.values(), default=0)))
        print(f"| {name} | {' | '.join(f'{share:.0%}' for share in shares)} |", flush=True)
    print("\n| Sound | Refused |\n|---|--:|")
    for name in (name for name in SOUND if not wanted or name in wanted):
        refused = [refusal(case) is not None for case in cases(SOUND[name], count * SOUND_PER_NULL)]
        print(f"| {name} | {np.mean(refused):.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100, sys.argv[2:])
