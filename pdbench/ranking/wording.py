"""Figures and counts as they read in a verdict."""

from pdbench.ranking.findings import Findings, Row


def span(row: Row, metric: str) -> str:
    return f"{row[metric]:.2f} (95% interval {row[f'{metric}_low']:.2f} to {row[f'{metric}_high']:.2f})"


def score(findings: Findings, row: Row) -> str:
    return f"{findings.target.concordance_name} {span(row, 'concordance')}"


def share(number: int, total: int, singular: str, plural: str) -> str:
    """Say how many of several models something holds for, given the verb's two forms."""
    if number == total:
        return f"both models {plural}" if total == 2 else f"all {total} models {plural}"
    if number == 0:
        return f"neither model {singular}" if total == 2 else f"none of the {total} models {singular}"
    return f"{number} of the {total} models {singular if number == 1 else plural}"
