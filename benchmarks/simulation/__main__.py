"""Run the simulation and print its tables as Markdown. Exits with 1 if a target is missed."""

import argparse
import sys

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.simulation.plans import PLANS, Plan
from benchmarks.simulation.study import Study
from benchmarks.simulation.summary import needs_more_cohorts, report, targets

MORE = 5
"""A setting that `needs_more_cohorts` gets this many times as many."""


def setting(plan: Plan, subjects: int, auc: float, cohorts: int, seed: list[int]) -> dict[str, object]:
    """Every figure of one setting."""
    facts = {"plan": plan.name, "design": plan.design.name, "models": type(plan.models).__name__}
    study = Study(plan, subjects, auc, seed)
    figures = {**facts, "subjects": subjects, "auc": auc, **study.run(cohorts)}
    if needs_more_cohorts(pd.DataFrame([figures])).item():
        figures |= study.run(MORE * cohorts)
    return figures


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.simulation", description=__doc__)
    parser.add_argument("--cohorts", type=int, default=300, help="the least per setting (default: 300)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--csv", metavar="FILE", help="also write every figure of every setting")
    args = parser.parse_args(argv)
    if args.cohorts < 1 or args.seed < 0:
        parser.error("--cohorts must be at least 1, and --seed at least 0")

    rows = []
    with threadpool_limits(1):
        for number, plan in enumerate(PLANS):
            for subjects in plan.sizes:
                print(f"{plan.name}, {subjects} subjects", file=sys.stderr)
                for level, auc in enumerate(plan.aucs):
                    rows.append(
                        setting(plan, subjects, auc, args.cohorts, [args.seed, number, subjects, level])
                    )
    results = pd.DataFrame(rows)
    if args.csv:
        results.to_csv(args.csv, index=False)
    print(report(results))
    return 0 if targets(results)["Met"].all() else 1


if __name__ == "__main__":
    sys.exit(main())
