"""Finding the header among the first rows of a sheet."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from apovae_core.text.reading.prose import count_words, is_usual_heading, reads_as_sentence
from apovae_core.text.reading.table import Cell, name_key, words_in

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
    width = len(rows[start])
    padded = [(row + [""] * width)[:width] for row in rows]
    columns = list(zip(*padded[start:], strict=True))
    text = max(range(width), key=lambda index: words_in(columns[index]))
    if start and text > 0 and width == 2 and padded[start - 1][text]:
        return Header(padded[start - 1], start)  # beside an unnamed index column
    if _is_header(columns, text):
        return Header(rows[start], start + 1)
    return Header([""] * width, next(index for index, row in enumerate(padded) if row[text]))


def _first_below_titles(rows: list[list[str]]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    start = next((index for index, count in enumerate(filled) if count >= 2), 0)
    # A title may fill as many cells as that ("Exported,3 May"), but it names no text column.
    for index, row in enumerate(rows[start : start + 10], start):
        if filled[index] == max(filled) and _names_text_column(row):
            return start if any(map(is_usual_heading, rows[start])) else index
    return start


def _names_text_column(row: list[str]) -> bool:
    names = all(count_words(cell) and not reads_as_sentence(cell) for cell in row if cell)
    return names and any(is_usual_heading(cell) and count_words(cell) == 1 for cell in row)


def _is_header(columns: list[tuple[str, ...]], text: int) -> bool:
    heading = columns[text][0]
    others = [column for index, column in enumerate(columns) if index != text and column[0]]
    if is_usual_heading(heading) or any(map(_is_name_above_numbers, others)):
        return True
    like_data = [_NUMBER.fullmatch(first) or first in rest for first, *rest in others]
    if count_words(heading) and others and all(like_data):
        return False
    return not reads_as_sentence(heading)


def _is_name_above_numbers(column: tuple[str, ...]) -> bool:
    first, *rest = filter(None, column)
    return count_words(first) > 0 and bool(rest) and all(map(_NUMBER.fullmatch, rest))
