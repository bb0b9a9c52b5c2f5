"""The command that plans a study."""

from typing import Annotated, Any

from typer import Option

from pdbench.cli import options
from pdbench.cli.catalogue import print_frame
from pdbench.cli.options import Format
from pdbench.runtime.messages import say


def power(
    auc: Annotated[
        float,
        Option("--auc", metavar="AUC", help="The model's true AUC when trained on a study of that size."),
    ],
    patients: Annotated[int | None, Option("--patients", metavar="N", help="The planned patients.")] = None,
    controls: Annotated[int | None, Option("--controls", metavar="N", help="The planned controls.")] = None,
    patient_share: Annotated[
        float | None,
        Option("--patient-share", metavar="SHARE", help="Used to find the numbers.", show_default="0.5"),
    ] = None,
    entries: Annotated[int, Option("--entries", metavar="N", help="How many models will be tested.")] = 1,
    primary: Annotated[bool, Option("--primary", help="This model is named as primary beforehand.")] = False,
    folds: Annotated[int, Option("--folds", metavar="N", help="Folds of the cross-validation.")] = 5,
    repeats: Annotated[int, Option("--repeats", metavar="N", help="Its repeats.")] = 5,
    kind: options.FormatOption = Format.table,
) -> None:
    """Give a planned study's chance of a finding. Without --patients and --controls, the subjects it needs."""
    from pdbench.api import power as planning

    table = planning.power(
        auc,
        patients=patients,
        controls=controls,
        patient_share=patient_share,
        entries=entries,
        primary=primary,
        folds=folds,
        repeats=repeats,
    )
    print_frame(table if kind in (Format.csv, Format.json) else _for_reading(table), kind)
    role = "the primary one" if primary else "one"
    tested = "tested alone" if entries == 1 else f"{role} of {entries:,} that are tested"
    (print if kind is Format.table else say)(
        f"\nPower is the chance of showing that the model, {tested}, is better than chance.\n"
        f"{auc:g} is taken as the model's true AUC when it is trained on a study of that size."
    )


def _for_reading(table: Any) -> Any:
    shown = table[["patients", "controls", "subjects"]].rename(columns=str.capitalize)
    shown["Power"] = ["over 99%" if chance > 0.99 else f"{chance:.0%}" for chance in table["power"]]
    shown["95% interval"] = [f"{row.auc_low:.2f} to {row.auc_high:.2f}" for row in table.itertuples()]
    shown["Width"] = table["width"].map("{:.2f}".format)
    return shown
