"""The simulation's figures against their targets, as Markdown tables."""

import pandas as pd

from benchmarks.simulation.plans import FORESTS, LINEAR
from pdbench.stats import METRICS

COVERAGE, FALSE_FINDINGS, BIAS, PLANNING = 0.90, 0.07, 0.03, 0.10
POWER = (
    ("A gap over 0.1 is found", "power_worse", 80, 0.60),
    ("A gap over 0.1 is found", "power_worse", 32, 0.15),
    ("Some entry beats chance", "any_found", 32, 0.60),
)
"""What is found, its column, the subjects, and the least share of cohorts, at a true AUC of 0.8."""


def _coverage(results: pd.DataFrame, metrics: tuple[str, ...]) -> pd.Series:
    """Per setting: the lowest coverage among these metrics, of either truth."""
    fits, method = (
        results[[f"{about}_{name}" for name in metrics]].min(axis=1) for about in ("fits", "method")
    )
    # An external test is of one fit, and claims nothing about the method's other fits.
    return fits.where((results["design"] == "external") | (fits < method), method)


def _coverages(results: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "The AUC's interval holds the truth": _coverage(results, METRICS[:1]),
            "Each other metric's interval holds the truth": _coverage(results, METRICS[1:]),
            "The interval of a difference holds the truth": results["difference_held"],
        }
    )


def _errors(results: pd.DataFrame) -> pd.DataFrame:
    null = results[results["auc"] == 0.5]
    return pd.DataFrame(
        {
            "Without signal, any entry beats chance": null["any_found"],
            "The same with a primary entry": null["any_found_with_primary"],
            "Without signal, an entry alone beats chance": null["power_alone"],
            "Any entry wrongly beats a fixed baseline": results["false_beats"],
            "Any entry is wrongly marked worse than the leader": results["false_worse"],
        }
    )


def _planning_error(results: pd.DataFrame) -> pd.Series:
    """Per setting: how far `pdbench power` is from the simulated power, alone, among all and as the primary."""
    gaps = [results[f"planned_{test}"] - results[f"power_{test}"] for test in ("alone", "among", "primary")]
    return pd.concat(gaps, axis=1).abs().max(axis=1).where(results["models"] != "Equal")


def needs_more_cohorts(results: pd.DataFrame) -> pd.Series:
    """Per setting: whether it has a target for power, or a figure that is close to its limit or beyond it."""
    return (
        (
            results["plan"].isin([LINEAR.name, FORESTS.name])
            & (results["auc"] == 0.8)
            & (results["subjects"] <= 80)
        )
        | (_errors(results).max(axis=1) > FALSE_FINDINGS - 0.005)
        | (_coverages(results).min(axis=1) < COVERAGE + 0.005)
        | (_planning_error(results) > PLANNING - 0.01)
        | (
            (results["named"] > 0)
            & (results["models"] == "Linear")
            & (results["bias_corrected"].abs() > BIAS - 0.003)
        )
    )


def targets(results: pd.DataFrame) -> pd.DataFrame:
    """Each target, with its worst figure over all the settings that it applies to."""
    rows = []
    for what, worst in _coverages(results).min().items():
        rows.append((what, f"≥ {COVERAGE:.0%}", f"{worst:.1%}", worst >= COVERAGE))
    for what, worst in _errors(results).max().items():
        rows.append((what, f"≤ {FALSE_FINDINGS:.0%}", f"{worst:.1%}", worst <= FALSE_FINDINGS))
    named = results[results["named"] > 0]
    biases = {
        "A named winner's corrected AUC is too high by": named["bias_corrected"].max(),
        "With linear models, it is too low by": -named.loc[
            named["models"] == "Linear", "bias_corrected"
        ].min(),
    }
    rows += [(what, f"< {BIAS}", f"{worst:.3f}", worst < BIAS) for what, worst in biases.items()]
    worst = _planning_error(results).max()
    rows.append(("Error of `pdbench power`", "≤ 10 points", f"{100 * worst:.1f} points", worst <= PLANNING))
    by_setting = results.set_index(["plan", "subjects", "auc"]).to_dict("index")
    for what, column, subjects, least in POWER:
        for plan, models in ((LINEAR, "linear"), (FORESTS, "forests")):
            found = by_setting[plan.name, subjects, 0.8][column]
            rows.append(
                (f"{what}: {subjects} subjects, {models}", f"≥ {least:.0%}", f"{found:.1%}", found >= least)
            )
    return pd.DataFrame(rows, columns=["Check", "Target", "Worst setting", "Met"])


def error_rates(results: pd.DataFrame) -> pd.DataFrame:
    """A row per plan and cohort size, with the worst figure over the strengths of signal."""
    setting = [results["plan"].rename("Plan"), results["subjects"].rename("Subjects")]
    held = _coverages(results).groupby(setting, sort=False).min()
    errors = _errors(results).sort_index().groupby(setting, sort=False).max()
    held.columns = pd.Index(["AUC held", "Others held", "Difference held"])
    errors.columns = pd.Index(["Chance", "Chance, with primary", "Chance, alone", "Baseline", "Worse"])
    return held.join(errors).map(_formatted, spec=".1%").reset_index()


def power(results: pd.DataFrame) -> pd.DataFrame:
    """A row per plan of unequal entries and cohort size, at a true AUC of about 0.8."""
    results = results[(results["auc"] == 0.8) & (results["models"] != "Equal")]
    table = pd.DataFrame({"Plan": results["plan"], "Subjects": results["subjects"]})
    table["True AUC"] = results["true"].map("{:.2f}".format)
    shares = {
        "Alone": "power_alone",
        "Planned alone": "planned_alone",
        "Among 20": "power_among",
        "Planned among 20": "planned_among",
        "Any of 20": "any_found",
        "Primary": "power_primary",
        "Beside a primary": "power_beside_primary",
        "Beside a useless primary": "power_beside_useless_primary",
        "Gap found": "power_worse",
    }
    return table.assign(**{name: results[column].map(_formatted) for name, column in shares.items()})


def biases(results: pd.DataFrame) -> pd.DataFrame:
    """A row per plan of unequal entries and cohort size, with the largest bias over the strengths of signal."""
    rows = []
    for (plan, subjects), group in results[(results["models"] != "Equal")].groupby(
        ["plan", "subjects"], sort=False
    ):
        unpicked, raw, corrected = (
            f"{max(group[f'bias_{name}'], key=abs):+.3f}" for name in ("unpicked", "raw", "corrected")
        )
        rows.append((plan, subjects, unpicked, raw, corrected if group["named"].any() else f"({corrected})"))
    return pd.DataFrame(rows, columns=["Plan", "Subjects", "Best method", "Leader", "Leader, corrected"])


def _formatted(share: float, spec: str = ".0%") -> str:
    return "" if pd.isna(share) else format(share, spec)


def corrections(results: pd.DataFrame) -> pd.DataFrame:
    """The range of each correction's bias on the smallest cohorts, where a winner is named."""
    small = results[results["bias_plain"].notna() & (results["named"] > 0)]
    names = {"raw": "None", "plain": "Plain bootstrap", "stretched": "Stretched", "corrected": "pdbench"}
    rows = [
        (name, f"{small[f'bias_{key}'].min():+.3f}", f"{small[f'bias_{key}'].max():+.3f}")
        for key, name in names.items()
    ]
    return pd.DataFrame(rows, columns=["Correction", "Lowest bias", "Highest bias"])


def report(results: pd.DataFrame) -> str:
    """All the tables."""
    checks = targets(results)
    checks["Met"] = checks["Met"].map({True: "yes", False: "no"})
    tables = (checks, error_rates(results), power(results), biases(results), corrections(results))
    return "\n\n".join(map(_markdown, tables))


def _markdown(table: pd.DataFrame) -> str:
    rows: list[list[str]] = [list(table.columns), ["---"] * table.shape[1]]
    rows += [[str(cell) for cell in row] for row in table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
