"""Sentences from a file, a named corpus or a program's own list, and tables of them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from apovae_core.catalog import home
from apovae_core.errors import UserError
from apovae_core.progress import Progress
from apovae_core.text.corpora import CORPORA, corpus_sentences
from apovae_core.text.reading import Reading, ReadOptions, read_bytes, read_file
from apovae_core.text.reading.decoding import mended

Source = str | os.PathLike[str] | Iterable[str] | Reading


def read_source(source: Source, options: ReadOptions, progress: Progress) -> Reading:
    if isinstance(source, Reading):  # from a command, which also tells the user how it was read
        return source
    if isinstance(source, str | os.PathLike):
        name, _, split = os.fspath(source).lower().partition(":")
        if name not in CORPORA or Path(source).is_file():
            return read_file(Path(source), options)
        lines = "\n".join(corpus_sentences(name, split or "train", home() / "corpora", progress))
        return read_bytes(lines.encode(), f"{name}.txt", replace(options, encoding="utf-8"))
    if isinstance(source, pd.DataFrame):
        raise UserError("Pass the table's column of sentences, such as table['text'].")
    return listed(source)


def listed(sentences: Iterable[str]) -> Reading:
    """As the reader would have it: trimmed, with blanks skipped."""
    given = [mended(text).strip() if isinstance(text, str) else "" for text in sentences]
    rows = np.flatnonzero([bool(text) for text in given])
    if not len(rows):
        raise UserError("There are no sentences in the list.")
    texts = [given[row] for row in rows]
    return Reading(
        texts=texts,
        rows=rows + 1,
        columns=pd.DataFrame(index=range(len(texts))),
        column=None,
        column_choices=[],
        label_column=None,
        skipped=len(given) - len(texts),
        repeated=len(texts) - len(set(texts)),
        notes=[],
    )


def sentence_table(reading: Reading) -> pd.DataFrame:
    return beside({"text": reading.texts}, reading.columns)


def beside(ours: Mapping[str, object], theirs: pd.DataFrame) -> pd.DataFrame:
    """Our columns, then the file's. One of the file's that has one of our names is renamed."""
    table = pd.DataFrame(ours)
    for name, values in theirs.reset_index(drop=True).items():
        while name in table or (name != values.name and name in theirs):
            name = f"{name} (file)"
        table[name] = values
    return table
