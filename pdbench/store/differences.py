"""Names that say how results of one name differ from each other."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pdbench.errors import listed
from pdbench.stats import MAJORITY
from pdbench.store.records import AuditRecord, EntryRecord, TableRecord

_LONGEST_VALUE = 40
_MOST_SHOWN = 4


def facts(entry: EntryRecord) -> dict[str, str]:
    """What the entry's results came from, in words: first the user's choices, then the software."""
    found: dict[str, object] = {"steps": "+".join(step.name for step in entry.steps) or "none"}
    found |= {"model": entry.model.name, "features": listed(entry.features, most=2) or "all"}
    for component in (*entry.steps, entry.model):
        found |= {
            f"{component.name}.{key}": value
            for key, value in (component.parameters | component.searched).items()
        }
    tune = entry.recipe.get("tune") or {}
    found |= {"trials": tune.get("trials", 0), "tune.timeout": tune.get("timeout")}
    found |= {key: entry.recipe.get(key) for key in ("summarize", "threshold", "calibrate", "seed")}
    found |= {"device": entry.device, **entry.versions}
    return {key: str(value) for key, value in found.items()}


def superseded_names(table: TableRecord) -> list[str]:
    """For each superseded entry: its name, and what it has where the current entry has something else."""
    current = {entry.name: entry for entry in table.entries}
    names = []
    for entry in table.superseded:
        ours, other = facts(entry), current[entry.name]
        theirs = facts(other)
        # The parameters of a method that the current entry lacks are named only if the recipe set them.
        given = {
            f"{component.name}.{key}"
            for component, parameters in entry.given_parameters()
            for key in parameters
        }
        shown = _differences(ours, dict.fromkeys(given, "") | theirs)
        edited = [component.user_code for component in (*entry.steps, entry.model)] != [
            component.user_code for component in (*other.steps, other.model)
        ]
        cause = (
            "other predictions" if entry.imported else f"other {'estimator' if edited else 'pdbench'} code"
        )
        names.append(f"{entry.name} [{shown or cause}]")
    return _distinct(names, [entry.key for entry in table.superseded])


def outdated_name(entry: EntryRecord, table: TableRecord) -> str:
    """The name of an entry whose data a later version has replaced."""
    data = table.plan.training or table.data
    namesakes = sum(other.name == entry.name for other in (*table.entries, *table.superseded))
    return f"{entry.name} [earlier data {data.fingerprint[:8]}]" + (
        f" #{entry.key[:6]}" if namesakes > 1 else ""
    )


def audit_details(audits: Sequence[AuditRecord]) -> list[str]:
    """For each audit: what sets it apart from the others of its name. Empty if there is no other."""
    details = []
    for audit in audits:
        name = (audit.recipe, audit.dataset)
        namesakes = [
            other for other in audits if other is not audit and (other.recipe, other.dataset) == name
        ]
        ours = _audit_facts(audit)
        differing: dict[str, str] = {}
        for other in namesakes:
            differing |= {key: value for key, value in _audit_facts(other).items() if ours.get(key) != value}
        words = ["superseded"] if audit.superseded else []
        if namesakes:
            words.append(_differences(ours, differing) or f"audit {audit.key[:8]}")
        details.append(f" [{'; '.join(words)}]" if words else "")
    titles = [
        f"{audit.recipe} {audit.dataset}{detail}" for audit, detail in zip(audits, details, strict=True)
    ]
    return [
        detail + distinct.removeprefix(title)
        for detail, title, distinct in zip(
            details, titles, _distinct(titles, [audit.key for audit in audits]), strict=True
        )
    ]


def _audit_facts(audit: AuditRecord) -> dict[str, str]:
    entries = dict.fromkeys(score.entry for score in audit.scores if score.entry != MAJORITY)
    return {
        "entries": listed(entries, most=3),
        "data": audit.fingerprint[:8],
        "metric": audit.metric,
        "test_share": str(audit.test_share),
        "splits": str(max((len(score.splits) for score in audit.scores), default=0)),
        **audit.facts,
    }


def _differences(ours: Mapping[str, str], other: Mapping[str, str]) -> str:
    differing = [key for key, value in ours.items() if other.get(key, value) != value]
    return listed((f"{key}={ours[key][:_LONGEST_VALUE]}" for key in differing), most=_MOST_SHOWN)


def _distinct(names: list[str], keys: list[str]) -> list[str]:
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name} #{key[:6]}" for name, key in zip(names, keys, strict=True)
    ]
