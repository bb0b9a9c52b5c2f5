"""Make results/reference, and the tables that the docs show of it. Run it again to resume.

python -m benchmarks.reference [RECIPE ...]
"""

import re
import sys
from pathlib import Path

import pandas as pd

import pdbench

ROOT = Path(__file__).parents[1]
REFERENCE, RUNS = ROOT / "results/reference", ROOT / "results/runs/reference"
AUDITS = ("hybrid_lstm_gru", "pso_mlp", "graph_lstm", "mrmr_lstm_rf", "rnn_sh", "hybrid_samplers")
LEADERBOARDS = [(recipe, "oxford") for recipe in (*AUDITS, "classical", "all_models")]
LEADERBOARDS += [("classical", dataset) for dataset in ("naranjo2016", "sakar2013", "sakar2018")]
LEADERBOARDS += [("mrmr_lstm_rf", "sakar2018"), ("rnn_sh_audio", "iyer2023")]
LEADERBOARDS += [(name, name) for name in ("park", "telemonitoring", "lsvt")]
# Each paper's row is the model that the paper itself puts forward, at the size that it gives.
HEADLINES = [
    ("Rehman 2023, LSTM-GRU", "hybrid_lstm_gru", "minmax+ros+lstm_gru", "accuracy", "resampled_first"),
    (
        "Almasoud 2022, graph LSTM",
        "graph_lstm",
        "minmax+lda+sparse_autoencoder+graph_lstm",
        "accuracy",
        "rows",
    ),
    ("Haldar 2016, swarm network", "pso_mlp", "minmax+pso_mlp", "accuracy", "rows"),
    ("Nasser 2021, mRMR and LSTM †", "mrmr_lstm_rf", "minmax+mrmr(k=0.25)+lstm(layers=2)", "auc", "rows"),
    ("Fujita 2021, RNN-SH †", "rnn_sh", "minmax+ros+rnn_sh_256", "accuracy", "subjects"),
]
# Cut, so that the whole takes under half an hour on two cores.
REPEATS = {("classical", "sakar2018"): 2, ("mrmr_lstm_rf", "sakar2018"): 2}


def publish(name, result):
    if result.failed:
        sys.exit(f"{name}: {result.failed}")
    (REFERENCE / f"{name}.csv").write_text(result.format("csv"), encoding="utf-8")
    show(name, result.format("markdown"))


def show(name, markdown):
    """Replace what stands between <!-- NAME --> and <!-- end --> in the docs."""
    for page in [ROOT / "results/README.md", ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        text = page.read_text(encoding="utf-8")
        table = f"\n{markdown.strip()}\n"
        new = re.sub(
            rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)",
            lambda _, table=table: f"{table}\n",
            text,
            count=1,
            flags=re.S,
        )
        if new != text:
            page.write_text(new, encoding="utf-8")


def headlines():
    """The README's table, from the audits' files."""
    lines = [
        "| Paper | Metric | Claimed | Its protocol, rerun | Rows split, labels shuffled | Unseen speakers |",
        "|---|---|--:|--:|--:|--:|",
    ]
    for paper, recipe, entry, metric, protocol in HEADLINES:
        table = pd.read_csv(REFERENCE / f"audit-{recipe}.csv").set_index(["entry", "protocol"]).loc[entry]
        cells = [table.loc[column, metric] for column in ("claimed", protocol, "shuffled_labels", "subjects")]
        claimed, rerun, shuffled, unseen = ("unknown" if pd.isna(cell) else f"{cell:.2f}" for cell in cells)
        spread = table.loc["subjects", f"{metric}_sd"]
        name = metric.replace("auc", "AUC")
        lines.append(f"| {paper} | {name} | {claimed} | {rerun} | {shuffled} | **{unseen}** ± {spread:.2f} |")
    show("claims", "\n".join(lines))


def park(board):
    """The README's second table, from the primary entry and the covariates."""
    table = board.table.set_index("entry")
    rows = [
        ("Age, sex and site alone, with no voice", "covariates", "auc"),
        ("The voice (`auto`)", "auto", "auc"),
        ("The voice, among people alike in age, sex and site", "auto", "adjusted_auc"),
    ]
    lines = ["| PARK, on unseen speakers | AUC | 95% interval |", "|---|--:|--:|"]
    for title, entry, metric in rows:
        value, low, high = (table.loc[entry, metric + end] for end in ("", "_low", "_high"))
        lines.append(f"| {title} | {value:.2f} | {low:.2f} to {high:.2f} |")
    show("park", "\n".join(lines))


def costs(table):
    lines = [
        "| Entry | Accuracy | Macro F1 | MCC | Parameters | Seconds to fit a fold |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for row in table.dropna(subset="parameters").itertuples():
        scores = " | ".join(f"{score:z.2f}" for score in (row.accuracy, row.macro_f1, row.mcc))
        lines.append(f"| {row.entry} | {scores} | {row.parameters:,.0f} | {row.fit_seconds:.0f} |")
    return "\n".join(lines)


def main(only):
    REFERENCE.mkdir(parents=True, exist_ok=True)
    for recipe in AUDITS:
        if not only or recipe in only:
            publish(f"audit-{recipe}", pdbench.audit(recipe, results=RUNS, device="cpu"))
    headlines()
    if not only or "telemonitoring" in only:
        try:
            publish("audit-telemonitoring", pdbench.audit("telemonitoring", results=RUNS))
        except pdbench.InputError as error:
            print(f"the audit of telemonitoring is skipped: {error}", file=sys.stderr)
    for recipe, dataset in LEADERBOARDS:
        if only and recipe not in only:
            continue
        overrides = {"cv.repeats": REPEATS[recipe, dataset]} if (recipe, dataset) in REPEATS else {}
        try:
            # A folder for each recipe, or its tests would also count the settings of the recipes before it.
            folder = RUNS / recipe
            board = pdbench.run(recipe, dataset=dataset, overrides=overrides, results=folder, device="cpu")
        except pdbench.InputError as error:
            print(f"{recipe} on {dataset} is skipped: {error}", file=sys.stderr)
        else:
            publish(f"{recipe}-{dataset}", board)
            if recipe == "rnn_sh_audio":  # the paper's own columns
                show(f"{recipe}-costs", costs(board.table))
            if recipe == "park":
                park(board)


if __name__ == "__main__":
    main(sys.argv[1:])
