"""The table that every format is read into, and how its columns are named and found."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from apovae_core.errors import UserError
from apovae_core.text.reading.decoding import mended
from apovae_core.text.reading.prose import count_words, is_usual_heading

Cell = str | int | float | bool | None
Item = TypeVar("Item")

# A file may have nothing but such a column, of lists.
_TURNS = re.compile(r"messages|turns|utts|utterances|dialog(ue)?|conversations?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame  # indexed by the file's own row numbers
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, name: str) -> str | None:
        return next((known for known in self.names if name_key(known) == name_key(name)), None)

    def require(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise UserError(f"There is no column {name!r}. The columns are {listed(self.names)}.")
        return found

    def texts(self, name: str) -> list[str]:
        cells = self.cells[name].to_numpy(dtype=object, na_value="")
        return [str(cell).strip() for cell in cells]

    def text_column(self, besides: str | None = None) -> str | None:
        """The column with the most words, if any has one."""
        sample = self.cells.iloc[list(spread(range(len(self.cells))))]
        words = {name: words_in(sample[name]) for name in self.names if name != besides}
        best = max(words, key=words.__getitem__, default=None)
        named = list(filter(is_usual_heading, words))
        # A word a row may be only labels, beside a text column that is terse or empty.
        if best and words[best] <= len(sample) and named:
            return max(named, key=words.__getitem__)
        return best if best and words[best] else next(filter(_TURNS.fullmatch, words), None)


def words_in(cells: Iterable[object]) -> int:
    # A list written out, of tokens or tags, would outcount the text beside it.
    texts = (cell for cell in cells if isinstance(cell, str))
    return sum(count_words(text) for text in texts if not text.startswith(('["', "['", "[{")))


def spread(items: Sequence[Item], size: int = 2_000) -> Sequence[Item]:
    """An even sample from start to end."""
    return items[:: len(items) // size + 1]


def to_cell(value: Any) -> Cell:
    """Any scalar as a value that JSON can hold."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    return mended(str(value)).strip()


def name_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def unique_names(headings: Iterable[str]) -> list[str]:
    names: dict[str, str] = {}
    for position, heading in enumerate(headings, 1):
        name = " ".join(mended(heading).split()) or f"column {position}"
        while name_key(name) in names:
            name = f"{name} ({position})"
        names[name_key(name)] = name
    return list(names.values())


def listed(names: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(repr(name if len(name) <= 60 else f"{name[:59]}…") for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
