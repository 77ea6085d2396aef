"""Finding the header among the first rows of a sheet."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from apovae_core.text.reading.prose import count_words, is_usual_heading, reads_as_sentence
from apovae_core.text.reading.table import Cell, name_key, words_in

Column = tuple[str, ...]

_TITLE_ROWS = 10
_NUMBER = regex.compile(r"[-+\p{Sc}]?\d[-\d.,:/ ]*%?")


class Header(NamedTuple):
    headings: list[str]  # one for each column; all blank if the file has no header
    data_start: int


def find_header(opening: Sequence[Sequence[Cell]], wanted: str | None) -> Header:
    """`opening` has no empty rows. One that holds the `wanted` column's name is the header."""
    rows = [["" if cell is None else str(cell).strip() for cell in row] for row in opening]
    if wanted and wanted.strip():
        for index, row in enumerate(rows):
            if name_key(wanted) in map(name_key, row):
                return Header(row, index + 1)

    start = _first_below_titles(rows)
    columns, text = _columns(rows[start:])
    width = len(columns)
    padded = [_padded(row, width) for row in rows]
    beside_unnamed_index = start and width == 2 and text == 1 and not padded[start - 1][0]
    if beside_unnamed_index and not _is_named(columns, text):
        return Header(padded[start - 1], start)
    if _is_header(columns, text):
        return Header(rows[start], start + 1)
    return Header([""] * width, next(index for index, row in enumerate(padded) if row[text]))


def _first_below_titles(rows: list[list[str]]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    start = next((index for index, count in enumerate(filled) if count >= 2), 0)
    if any(map(is_usual_heading, rows[start])):
        return start
    # Two cells may be a title too ("Exported,3 May"), or headings over groups of columns.
    fullest = max(filled)
    for index, row in enumerate(rows[start : start + _TITLE_ROWS], start):
        if filled[index] < fullest or not all(map(_is_name, filter(None, row))):
            continue
        heading = row[_columns(rows[index:])[1]]
        if is_usual_heading(heading) and count_words(heading) == 1:
            return index
        # An unnamed index column leaves a gap too, but only in the first cell.
        if index == filled.index(fullest) and sum(map(bool, rows[start][1:])) < fullest - 1:
            return index
    return start


def _columns(rows: list[list[str]]) -> tuple[list[Column], int]:
    """The columns under the first row, and the position of the one with the most words."""
    columns = list(zip(*(_padded(row, len(rows[0])) for row in rows), strict=True))
    return columns, max(range(len(columns)), key=lambda index: words_in(columns[index]))


def _padded(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


def _is_name(cell: str) -> bool:
    return count_words(cell) > 0 and not reads_as_sentence(cell)


def _is_named(columns: list[Column], text: int) -> bool:
    others = (column for index, column in enumerate(columns) if index != text and column[0])
    return is_usual_heading(columns[text][0]) or any(map(_is_name_above_numbers, others))


def _is_header(columns: list[Column], text: int) -> bool:
    if _is_named(columns, text):
        return True
    heading = columns[text][0]
    others = [column for index, column in enumerate(columns) if index != text and column[0]]
    like_data = [_NUMBER.fullmatch(first) or first in rest for first, *rest in others]
    if count_words(heading) and others and all(like_data):
        return False
    return not reads_as_sentence(heading)


def _is_name_above_numbers(column: Column) -> bool:
    first, *rest = filter(None, column)
    return count_words(first) > 0 and bool(rest) and all(map(_NUMBER.fullmatch, rest))
