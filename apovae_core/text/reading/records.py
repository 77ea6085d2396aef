"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pandas as pd

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.grid import tabulate
from apovae_core.text.reading.table import Cell, Table, listed, to_cell, unique_names

_NEXT_VALUE = re.compile(r"[^\s\ufeff]")


def read_json(text: str, wanted: str | None, *, expect_lines: bool) -> Table:
    """One document or a value on each line: the two are often saved under each other's name."""
    values = _values(text)
    try:
        opening = list(islice(values, 2))
        if len(opening) == 1 and (isinstance(opening[0][1], list) or not expect_lines):
            return _document(opening[0][1], wanted)
        return _records(chain(opening, values))
    except RecursionError:
        raise UserError("The JSON is nested deeper than can be read. Flatten it.") from None


def _values(text: str) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(strict=False)
    line, start, end = 1, 0, 0
    while found := _NEXT_VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise UserError(
                f"The JSON is truncated or invalid at line {error.lineno:,}, "
                f"column {error.colno:,}: {cause[0].lower()}{cause[1:]}."
            ) from None
        except ValueError:
            raise UserError(f"The JSON from line {line:,} has a number too long to read.") from None
        yield line, value


def _document(value: Any, wanted: str | None) -> Table:
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            return tabulate(([_cell(cell) for cell in row] for row in value), wanted, object)
        return _records(enumerate(value, 1))
    if not isinstance(value, dict) or not value:
        return _records([(1, value)])

    match value:
        case {"columns": [str(), *_] as names, "data": [list(), *_] as rows}:
            return _document([names, *rows], names[0])
    if columns := _as_columns(value):
        rows = zip(*columns.values(), strict=True)
        return _records(enumerate((dict(zip(columns, row, strict=True)) for row in rows), 1))
    if lists := {key: each for key, each in value.items() if isinstance(each, list) and each}:
        key = max(lists, key=lambda key: (isinstance(lists[key][0], dict), len(lists[key])))
        table = _document(lists[key], wanted)
        table.notes.append(f"Read the list under {listed([key])}.")
        return table
    if len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
        return _document(inner, wanted)
    if all(isinstance(each, dict) for each in value.values()):
        return _records(enumerate(({"key": key} | each for key, each in value.items()), 1))
    if all(key[-1:].isdigit() for key in value):
        return _records(enumerate(({"key": key, "text": each} for key, each in value.items()), 1))
    return _records([(1, value)])


def _as_columns(value: dict[str, Any]) -> dict[str, list[Any]] | None:
    """Lists of one length, or objects keyed by row number as pandas writes them."""
    columns = {}
    for name, column in value.items():
        if isinstance(column, dict) and all(map(str.isdigit, column)):
            column = list(column.values())
        if not isinstance(column, list) or any(isinstance(cell, dict) for cell in column):
            return None
        columns[name] = column
    lengths = {len(column) for column in columns.values()}
    rows_in_a_wrapper = len(columns) == 1 and any(isinstance(cell, list) for cell in column)
    return columns if len(lengths) == 1 and not rows_in_a_wrapper else None


def _records(records: Iterable[tuple[int, Any]]) -> Table:
    numbers: list[int] = []
    columns: dict[str, list[Cell]] = {}
    for number, record in records:
        for name, cell in dict(_fields(record)).items():
            column = columns.setdefault(name, [])
            if len(column) < len(numbers):
                limits.check_cells(len(numbers), len(columns))
                column.extend([None] * (len(numbers) - len(column)))
            column.append(cell)
        numbers.append(number)
        limits.check_rows(len(numbers))
    limits.check_cells(len(numbers), len(columns))
    for column in columns.values():
        column.extend([None] * (len(numbers) - len(column)))
    named = dict(zip(unique_names(columns), columns.values(), strict=True))
    return Table(pd.DataFrame(named, index=numbers, dtype=object))


def _fields(record: Any, prefix: str = "") -> Iterator[tuple[str, Cell]]:
    if isinstance(record, list):
        record = {f"column {position}": cell for position, cell in enumerate(record, 1)}
    elif not isinstance(record, dict):
        record = {} if record is None else {"text": record}
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _cell(value)


def _cell(value: Any) -> Cell:
    nested = isinstance(value, dict | list)
    return to_cell(json.dumps(value, ensure_ascii=False) if nested else value)
