"""Excel workbooks."""

import io
import re
import zlib
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.grid import tabulate
from apovae_core.text.reading.table import Cell, Table, listed, to_cell

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"(?:[^>/]*? t="s"[^>/]*><v>(\d+)|[^>/]*>)')
_SHARED_STRING = re.compile(rb"<si/>|<si>.*?</si>", re.DOTALL)


def read_workbook(data: bytes, wanted: str | None) -> Table:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return _first_with_text(workbook, wanted)
    except (BadZipFile, CalamineError, EOFError, OSError, RuntimeError, zlib.error):
        raise UserError(
            "The workbook is truncated, protected by a password, or not XLSX. Save it again."
        ) from None


def _check_size(archive: ZipFile) -> None:
    """Calamine lays a sheet out whole, every empty cell and every copy of a shared string."""
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    shared = [
        len(string[0]) - len("<si><t></t></si>")
        for name in archive.namelist()
        if name.lower() == "xl/sharedstrings.xml"
        for string in _SHARED_STRING.finditer(archive.read(name))
    ]
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            _check_sheet(archive.read(name), shared)


def _check_sheet(xml: bytes, shared_sizes: list[int]) -> None:
    columns, last_row, size = set(), b"0", 0
    for cell in _FILLED_CELL.finditer(xml):
        column, last_row, string = cell.groups()
        columns.add(column)
        if string and int(string) < len(shared_sizes):
            size += shared_sizes[int(string)]
    limits.check_bytes(size)
    limits.check_cells(int(last_row), max(map(_column_number, columns), default=0))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _first_with_text(workbook: CalamineWorkbook, wanted: str | None) -> Table:
    """The first sheet with text, shown ones first; with the `wanted` column, if any has it."""
    sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
    first = None
    for name in (each.name for each in sheets):
        rows = workbook.get_sheet_by_name(name).iter_rows()
        table = tabulate(([_cell(value) for value in row] for row in rows), wanted, object)
        if (column := table.text_column()) and any(table.texts(column)):
            others = listed([each.name for each in sheets if each.name != name])
            hint = f" To read another ({others}), name its text column (--column)."
            table.notes.insert(0, f"Read the sheet {listed([name])}.{hint if others else ''}")
            if wanted is None or table.find(wanted):
                return table
            first = first or table
    if first is None:
        raise UserError("No sheet of the workbook has text below its header.")
    return first


def _cell(value: Any) -> Cell:
    # Excel stores every number as a float.
    return int(value) if isinstance(value, float) and value.is_integer() else to_cell(value)
