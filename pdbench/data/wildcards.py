"""Choosing names with `*` (any text) and `?` (one character)."""

import fnmatch
import re
from collections.abc import Iterable

from pdbench.data.cells import key


class Names:
    """Names to choose from, whatever their case and spacing.

    >>> Names(["mfcc[1]", "MFCC[2]", "f0"]).matching("mfcc[*")
    ['mfcc[1]', 'MFCC[2]']
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_key: dict[str, list[str]] = {}
        for name in names:
            self._by_key.setdefault(key(name), []).append(name)

    def spelled(self, name: str) -> list[str]:
        """The name itself, or else those that differ from it only in case or spacing."""
        found = self._by_key.get(key(name), [])
        return [name] if name in found else found

    def matching(self, pattern: str) -> list[str]:
        """As `spelled`, or else the names that fit the wildcards."""
        if (found := self.spelled(pattern)) or not has_wildcard(pattern):
            return found
        # Brackets are literal, since openSMILE's names hold them.
        fits = re.compile(fnmatch.translate(key(pattern).replace("[", "[[]"))).match
        return [name for spelling, names in self._by_key.items() if fits(spelling) for name in names]


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern
