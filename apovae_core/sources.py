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
from apovae_core.text.corpora import CORPORA, corpus_sentences, sentences_in_folder
from apovae_core.text.reading import Reading, ReadOptions, read_bytes, read_file, read_pairs
from apovae_core.text.reading.decoding import mended
from apovae_core.text.reading.table import Table

Source = str | os.PathLike[str] | Iterable[str] | Reading
Pairs = str | os.PathLike[str] | Iterable[tuple[str, str]]


def read_source(source: Source, options: ReadOptions, progress: Progress) -> Reading:
    if isinstance(source, Reading):  # from a command, which also tells the user how it was read
        return source
    if isinstance(source, str | os.PathLike):
        return _read_path(os.fspath(source), options, progress)
    if isinstance(source, pd.DataFrame):
        raise UserError("Pass the table's column of sentences, such as table['text'].")
    return listed(source)


def _read_path(path: str, options: ReadOptions, progress: Progress) -> Reading:
    """A file, or else `CORPUS[:SPLIT]`, where the corpus is a name or a folder."""
    corpus, _, split = path.rpartition(":")
    if not (corpus.lower() in CORPORA or (len(corpus) > 1 and os.path.isdir(corpus))):  # noqa: PTH112
        corpus, split = path, ""  # one letter before a colon is a drive
    split, named = split.lower() or "train", CORPORA.get(corpus.lower())
    if os.path.isfile(path) or not (named or os.path.isdir(corpus)):  # noqa: PTH112, PTH113
        return read_file(Path(path), options)
    if named:
        lines = corpus_sentences(corpus.lower(), split, home() / "corpora", progress)
    else:
        lines = sentences_in_folder(Path(corpus), split)
    reading = read_bytes(
        "\n".join(lines).encode(), "corpus.txt", replace(options, encoding="utf-8")
    )
    return replace(reading, tokenised=not named or named.tokenised)


def pairs_of(pairs: Pairs) -> list[tuple[str, str]]:
    return read_pairs(Path(pairs)) if isinstance(pairs, str | os.PathLike) else list(pairs)


def labels_of(reading: Reading) -> dict[str, str]:
    """Each labelled sentence's label, from the chosen column or else from one named `label`."""
    table = Table(reading.columns)
    if not (column := reading.label_column or table.find("label")):
        return {}
    both = zip(reading.texts, table.texts(column), strict=True)
    return {text: label.casefold().removesuffix(".0") for text, label in both if label}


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
