"""What `sites` returns."""

from functools import cached_property

import pandas as pd

from pdbench.errors import counted
from pdbench.output.sheet import Column, Sheet, brief, capital, metric_name
from pdbench.report.analysis import ModelAnalysis
from pdbench.report.columns import failures, fixed, names_column
from pdbench.report.site_details import NEW_SITES
from pdbench.store.analyses import SiteCell, SitesRecord


class SiteMatrix(ModelAnalysis[SitesRecord]):
    """A model that was trained on each site alone, and tested on each site.

    `pdbench.sites` returns one. `table` and `verdict` hold the result; `plot`, `format` and `print` show it.

    Attributes
    ----------
    entry : str
        The name of the model.
    table : DataFrame
        A row for each pair of a site that it was `trained` on and one that it was `tested` on, with the tested
        `subjects`, and the `score` with the `low` and `high` ends of its 95% interval. `metric` says what that
        is. Where both sites are the same, it comes from subject folds within that site.
    """

    plot_name = "site_matrix"

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every figure. The description of the class lists the columns."""
        cells = [cell.model_dump() for cell in self.record.cells]
        return pd.DataFrame(cells, columns=list(SiteCell.model_fields)).assign(entry=self.entry)

    @property
    def verdict(self) -> str:
        """What the result shows, in plain sentences."""
        scored = self.table[self.table["metric"] == self.ranking.target.scoring.headline]
        is_own = scored["trained"] == scored["tested"]
        own, others = scored[is_own], scored[~is_own & scored["tested"].isin(scored["tested"][is_own])]
        if others.empty:
            return (
                "No two sites could both be trained on and tested on, so nothing shows how a model travels."
            )
        # Over the same test sites, each with its number of subjects, so that only the training site differs.
        weight = own.set_index("tested")["subjects"]
        at_home, away = (
            (rows.groupby("tested")["score"].mean() * weight).sum() / weight.sum() for rows in (own, others)
        )
        return (
            f"Over {counted(len(own), 'site')}, the {self._measure} of {self.entry} is {at_home:.2f} on average "
            f"when it is trained on the site that it is tested on, and {away:.2f} when it is trained on one other "
            "site. The sites differ in size too, so this gap was not tested."
        )

    def sheet(self) -> Sheet:
        """A row for each training site, and a column for each test site."""
        table, headline = self.table, self.ranking.target.scoring.headline
        trained, columns, legend = list(dict.fromkeys(table["trained"])), [], []
        for site, cells in table.groupby("tested", sort=False):
            first = cells.iloc[0]
            above = (cells["metric"] == headline) & (cells["low"] > 0.5)
            texts = list(cells["score"].map(fixed) + above.map({True: "*", False: " "}))
            heading = (str(site), f"({first['subjects']:,})")
            columns.append(
                Column(" ".join(heading), texts, short="\n".join(heading), values=list(cells["score"]))
            )
            if first["metric"] != headline:
                legend.append(
                    f"{site} has only one label, so its column is the {metric_name(first['metric'])}."
                )
        legend += [
            "A column is a test site, with its subjects. Where it is the training site too, subject folds were used.",
            "* The 95% interval is above 0.5. That does not allow for the number of cells, or for covariates.",
            NEW_SITES,
        ]
        notes = [f"Not trained on {site}: {brief(reason)}" for site, reason in self.record.left_out.items()]
        return Sheet(
            f"{self.entry}, trained on one site and tested on each",
            f"{self.ranking.dataset}; {capital(self._measure)}",
            [names_column("Trained on", trained), *columns] if columns else [],
            legend,
            notes + failures(self.failed.items()),
            self.verdict,
        )
