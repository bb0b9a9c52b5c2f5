"""Results for people: tables for the terminal and for papers, plots, and the HTML report.

matplotlib and Jinja are imported on first use, so that printing a leaderboard stays quick.
"""

from pdbench.report.audit import Audit
from pdbench.report.leaderboard import Leaderboard

__all__ = ["Audit", "Leaderboard"]
