"""A file's sentences, with their rows and other columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.formats import load_bytes, parse
from apovae_core.text.reading.options import ReadOptions
from apovae_core.text.reading.prose import count_words, is_wrapped, split_sentences
from apovae_core.text.reading.table import Table, listed, spread

_DEFAULTS = ReadOptions()
_LONG_TEXT_WORDS = 50
_SPLIT_HINT = "Try splitting into sentences (--split sentences)."


@dataclass(frozen=True, eq=False)
class Reading:
    texts: list[str]
    rows: NDArray[np.int64]  # each sentence's row or line in the file, from 1
    columns: pd.DataFrame  # the other columns, one row a sentence
    column: str | None  # None for plain text
    column_choices: list[str]
    label_column: str | None
    skipped: int  # rows whose text is blank or missing
    repeated: int  # texts that came earlier too; they are kept
    notes: list[str]  # one-line remarks for the user
    tokenised: bool = False  # a published corpus, whose tokens are what lies between spaces

    def notes_for(self, task: str) -> list[str]:
        """A dialogue is long by nature, and must not be split."""
        return [note for note in self.notes if task != "dialogue" or _SPLIT_HINT not in note]


def read_file(path: str | Path, options: ReadOptions = _DEFAULTS) -> Reading:
    return read_bytes(load_bytes(Path(path)), Path(path).name, options)


def read_bytes(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Reading:
    """Read an upload or pasted text. The extension of `name` picks the format."""
    content = parse(data, name, options)
    if isinstance(content, Table):
        return _from_table(content, options)
    return _from_lines(content, options)


def _from_lines(lines: list[str], options: ReadOptions) -> Reading:
    if wanted := options.column or options.label_column:
        raise UserError(
            f"There is no column {wanted!r}: the file is read as plain text. "
            "If it is a table, give it the extension .csv or .tsv."
        )
    splitting = options.split == "sentences"
    positions, texts = _collect(split_sentences(lines) if splitting else enumerate(lines))
    if not texts:
        raise UserError("The file is empty: all its lines are blank.")

    notes = []
    if not splitting and is_wrapped(lines):
        notes.append(f"Sentences seem to run on from line to line. {_SPLIT_HINT}")
    elif not splitting:
        notes += _long_text_notes(texts)
    if 2 * sum("\t" in text for text in texts) > len(texts):
        notes.append("Most lines have a tab. If the file is a table, give it the extension .tsv.")
    return Reading(
        texts=texts,
        rows=positions + 1,
        columns=pd.DataFrame(index=range(len(texts))),
        column=None,
        column_choices=[],
        label_column=None,
        skipped=0,
        repeated=len(texts) - len(set(texts)),
        notes=notes,
    )


def _from_table(table: Table, options: ReadOptions) -> Reading:
    if table.cells.empty:
        below = f" below its header, {listed(table.names)}" if table.names else ""
        raise UserError(f"The file is empty: it has no rows{below}.")
    label = table.require(options.label_column) if options.label_column else None
    column = table.require(options.column) if options.column else table.text_column(besides=label)
    if column is None:
        raise UserError(f"Found no column of text among {listed(table.names)}.")
    if column == label:
        raise UserError(f"The column {column!r} cannot be both the text and the label.")

    cells, splitting = table.texts(column), options.split == "sentences"
    positions, texts = _collect(_split_cells(cells) if splitting else enumerate(cells))
    if not texts:
        raise UserError(f"The column {column!r} is empty.")
    return Reading(
        texts=texts,
        rows=table.cells.index.to_numpy(np.int64)[positions],
        columns=table.cells.drop(columns=column).iloc[positions].reset_index(drop=True),
        column=column,
        column_choices=table.names,
        label_column=label,
        skipped=cells.count(""),
        repeated=len(texts) - len(set(texts)),
        notes=table.notes + ([] if splitting else _long_text_notes(texts)),
    )


def _split_cells(cells: list[str]) -> Iterator[tuple[int, str]]:
    for position, cell in enumerate(cells):
        for _, sentence in split_sentences([line.strip() for line in cell.splitlines()]):
            yield position, sentence


def _collect(found: Iterable[tuple[int, str]]) -> tuple[NDArray[np.int64], list[str]]:
    positions, texts = [], []
    for position, text in found:
        if text:
            positions.append(position)
            texts.append(text)
            limits.check_rows(len(texts), "sentences")
    return np.array(positions, np.int64), texts


def _long_text_notes(texts: list[str]) -> list[str]:
    sample = spread(texts)
    if 10 * sum(count_words(text) > _LONG_TEXT_WORDS for text in sample) < len(sample):
        return []
    return [f"Some texts have over {_LONG_TEXT_WORDS} words. {_SPLIT_HINT}"]
