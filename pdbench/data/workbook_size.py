"""Measure a workbook before it is opened.

calamine stores every cell up to a sheet's farthest filled one, and copies a shared string into each
cell that uses it, so a tiny file can ask for gigabytes. Running out then ends the whole process.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from pdbench.data import limits

_FIX = "Delete any stray cells far from the table, or save the sheet as CSV."

_OPEN = rb"<(?:\w+:)?"
_PLACE = rb"""[^<>]*?\br\s*=\s*["']"""
_NOT_EMPTY = rb"[^<>]*(?<!/)>"
_FILLED_CELL = re.compile(_OPEN + rb"c\b" + _PLACE + rb"([A-Za-z]{1,9})(\d{1,18})" + _NOT_EMPTY)
_ROW = re.compile(_OPEN + rb"row\b")
_ROW_NUMBER = re.compile(_ROW.pattern + _PLACE + rb"(\d{1,18})")
# A row or cell may leave out its place, and then follows the one before it.
_NEXT_ROW = re.compile(_ROW.pattern + rb"(?!" + _PLACE + rb")")
_NEXT_CELL = re.compile(_OPEN + rb"c\b(?!" + _PLACE + rb")")
_SHARED_CELL = re.compile(rb"""t\s*=\s*["']s["']""")
_STRING_END = re.compile(rb"</(?:\w+:)?si>")


def check_size(path: Path) -> None:
    """Refuse a workbook that is over a limit once unpacked."""
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        limits.check(
            sum(member.file_size for member in members), limits.WORKBOOK_BYTES, "unpacked bytes", _FIX
        )
        cells, uses, strings = 0, 0, _Longest()
        for member in members:
            extent = _Extent()
            for chunk in _chunks(archive, member):
                if "sharedstrings" in member.filename.lower():
                    strings.add([len(piece) for piece in _STRING_END.split(chunk)])
                elif "calcchain" not in member.filename.lower():
                    extent.add(chunk)
                    uses += len(_SHARED_CELL.findall(chunk))
                limits.check(cells + extent.cells, limits.WORKBOOK_CELLS, "or more cells in its sheets", _FIX)
            cells += extent.cells
    limits.check(strings.longest * uses, 4 * limits.WORKBOOK_BYTES, "possible bytes of repeated text", _FIX)


class _Longest:
    """The longest run, where each chunk's first run goes on from the last one's last."""

    longest = last = 0

    def add(self, runs: list[int]) -> None:
        runs[0] += self.last
        self.longest, self.last = max(self.longest, *runs), runs[-1]


class _Extent:
    """An upper bound on the rectangle from A1 to a sheet's farthest filled cell."""

    def __init__(self) -> None:
        self.height = self.width = self.row = self.next_rows = 0
        self.next_cells = _Longest()

    def add(self, chunk: bytes) -> None:
        filled = _FILLED_CELL.findall(chunk)
        self.height = max([self.height, *map(int, {row for _, row in filled})])
        self.width = max([self.width, *map(_column_number, {column for column, _ in filled})])
        self.row = max([self.row, *map(int, _ROW_NUMBER.findall(chunk))])
        self.next_rows += len(_NEXT_ROW.findall(chunk))
        self.next_cells.add([len(_NEXT_CELL.findall(row)) for row in _ROW.split(chunk)])

    @property
    def cells(self) -> int:
        if not self.next_cells.longest:
            return self.height * self.width
        return (max(self.height, self.row) + self.next_rows) * (self.width + self.next_cells.longest)


def _chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part in pieces that end between tags. A part that understates its size fails its checksum here."""
    rest = b""
    with archive.open(member) as file:
        while block := file.read(2**20):
            whole, bracket, tail = (rest + block).rpartition(b"<")
            rest = bracket + tail if len(tail) < 2**16 else b""
            yield whole if rest else whole + bracket + tail
    yield rest


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
