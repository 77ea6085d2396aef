"""What commands print: tables for people, JSON Lines for programs, one line for a mistake."""

import io
import json
import math
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import TYPE_CHECKING

import typer

from apovae_core.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

Row = Mapping[str, object]

_ROWS_MEASURED = 200  # columns are as wide as the first so many rows need
_WIDEST_COLUMN = 60
_ROWS_AT_ONCE = 4096


def run(commands: typer.Typer) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = commands(prog_name="apovae", standalone_mode=False)
    except UserError as error:
        status = _complain(str(error))
    except typer.TyperException as error:
        status = _complain(error.format_message())
    except typer.Abort:
        status = 130
    except BrokenPipeError:  # as under `head`; the last flush must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    sys.exit(status)


def print_rows(rows: Iterable[Row], as_json: bool) -> None:
    if as_json:
        for row in rows:
            plain = {name: _without_nan(value) for name, value in row.items()}
            print(json.dumps(plain, ensure_ascii=False, default=str))
    else:
        _print_table(rows)
    sys.stdout.flush()


def records(table: "pd.DataFrame") -> Iterator[Row]:
    """With Python's own numbers, and None for whatever is missing."""
    for start in range(0, len(table), _ROWS_AT_ONCE):
        yield from table[start : start + _ROWS_AT_ONCE].to_dict("records")


def remark(message: str) -> None:
    print(_cell(message), file=sys.stderr)


def _complain(message: str) -> int:
    remark(f"Error: {message}")
    return 2


def _print_table(rows: Iterable[Row]) -> None:
    remaining = iter(rows)
    if not (first := list(islice(remaining, _ROWS_MEASURED))):
        return
    names = sorted(first[0], key=lambda name: name == "text")  # the longest goes last
    measured = [{name: name for name in names}, *first]
    widths = [min(max(len(_cell(row[n])) for row in measured), _WIDEST_COLUMN) for n in names]
    for row in chain(measured, remaining):
        cells = (_cell(row[name]).ljust(width) for name, width in zip(names, widths, strict=True))
        print("  ".join(cells).rstrip())


def _cell(value: object) -> str:
    if _without_nan(value) is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    return printable(" ".join(map(str, value)) if isinstance(value, list) else str(value))


def printable(text: str) -> str:
    """Text must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def _without_nan(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value
