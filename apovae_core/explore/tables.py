"""A map's sentences as a table, and tables as CSV that a spreadsheet reads as text."""

import pandas as pd
import regex

from apovae_core.errors import UserError
from apovae_core.explore.atlas import Atlas
from apovae_core.sources import beside
from apovae_core.text.reading import Reading

_FORMULA_START = regex.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = regex.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


def map_table(atlas: Atlas, reading: Reading) -> pd.DataFrame:
    places = atlas.places
    names = pd.Index([topic.name for topic in atlas.topics[0]])
    ours = {
        "row": reading.rows,
        "text": reading.texts,
        "length": atlas.lengths,
        "depth": atlas.depths,
        "x": places.real,
        "y": places.imag,
        "topic": names[atlas.topic_numbers()],
    }
    return beside(ours, reading.columns)


def find_column(table: pd.DataFrame, name: str) -> str:
    """A column's name as the table spells it."""
    names = [str(column) for column in table.columns]
    for column in sorted(names, key=lambda column: column != name):
        if column.casefold() == name.strip().casefold():
            return column
    raise UserError(f"There is no column {name!r}. Choose from {', '.join(names[:30])}.")


def to_csv(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, by which Excel knows UTF-8."""
    words = {
        name: values.map(_as_text) for name, values in table.select_dtypes(exclude="number").items()
    }
    safe = pd.DataFrame({name: words.get(name, values) for name, values in table.items()})
    text: str = safe.rename(columns=_as_text).to_csv(index=False, lineterminator="\r\n")
    return text.encode("utf-8-sig", errors="replace")


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    if isinstance(cell, str) and _FORMULA_START.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
