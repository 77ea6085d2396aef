"""Rows of cells, as a spreadsheet shows them, to a table with named columns."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pandas as pd

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.header import find_header
from apovae_core.text.reading.prose import is_usual_heading
from apovae_core.text.reading.table import Table, listed, unique_names

Row = list[Any]

OPENING_ROWS = 50
_CHUNK_ROWS = 20_000


def tabulate(rows: Iterable[Row], wanted: str | None, dtype: type = str) -> Table:
    """`rows` are all of the file's, so that they can be numbered. An empty cell is ""."""
    filled = ((number, row) for number, row in enumerate(rows, 1) if row.count("") < len(row))
    opening = list(islice(filled, OPENING_ROWS))
    if not opening:
        return Table(pd.DataFrame())
    limits.check_cells(len(opening), max(len(row) for _, row in opening))
    headings, data_start = find_header([row for _, row in opening], wanted)

    notes = []
    if not any(headings):
        notes.append("No header was found, so the first row is read as text.")
    elif len(headings) == 1 and not wanted and _may_be_text(headings[0]):
        notes.append(f"The first row, {listed(headings)}, was taken for a header.")
    if titles := data_start - any(headings):
        notes.append(f"Left out the title above row {opening[titles][0]}.")

    data = _fitted(chain(opening[data_start:], filled), headings, notes)
    cells = _frame(data, unique_names(headings), dtype)
    unnamed = [name for name, heading in zip(cells.columns, headings, strict=True) if not heading]
    return Table(cells.drop(columns=[name for name in unnamed if cells[name].eq("").all()]), notes)


def _may_be_text(heading: str) -> bool:
    return " " in heading or not is_usual_heading(heading)  # "No comment" could be either


def _fitted(
    rows: Iterable[tuple[int, Row]], headings: list[str], notes: list[str]
) -> Iterator[tuple[int, Row]]:
    """Rows at the header's width, less the copies of the header in files that were joined."""
    width, first_short = len(headings), None
    for number, row in rows:
        if len(row) > width:
            if any(cell != "" for cell in row[width:]):
                raise UserError(
                    f"Row {number:,} has {len(row)} cells, but the table is {width} wide. "
                    "Put double quotes around text that contains the separator."
                )
            row = row[:width]
        elif len(row) < width:
            first_short = first_short or number
            row = row + [""] * (width - len(row))
        if width == 1 or row != headings:
            yield number, row
    if first_short:
        notes.append(f"Row {first_short:,} is short of cells: check that it is not cut off.")


def _frame(rows: Iterator[tuple[int, Row]], names: list[str], dtype: type) -> pd.DataFrame:
    # Chunks move the strings into compact columns before many exist as Python objects.
    frames, count = [], 0
    while chunk := dict(islice(rows, _CHUNK_ROWS // (len(names) // 20 + 1))):
        count += len(chunk)
        limits.check_rows(count)
        limits.check_cells(count, len(names))
        frames.append(pd.DataFrame(list(chunk.values()), list(chunk), names, dtype))
    return pd.concat(frames) if frames else pd.DataFrame(columns=names)
