"""Sentences from a file, a named corpus or a program's own list, and tables of them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from apovae_core.catalog import home
from apovae_core.errors import UserError
from apovae_core.progress import Progress
from apovae_core.text.corpora import CORPORA, corpus_sentences, sentences_in_folder
from apovae_core.text.dialogues import dialogues_in
from apovae_core.text.examples import Examples, Given, Task, label_key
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
    return dict(_labelled(reading))


def _labelled(reading: Reading) -> list[tuple[str, str]]:
    both = zip(reading.texts, _label_cells(reading), strict=False)
    return [(text, label_key(label)) for text, label in both if label]


def _label_cells(reading: Reading) -> list[str]:
    table = Table(reading.columns)
    column = reading.label_column or table.find("label")
    return table.texts(column) if column else []


def examples_of(reading: Reading, task: Task) -> Examples:
    """For transfer, the sentences that have a label; for dialogue, every turn."""
    if task == "dialogue":
        return Examples.of_dialogues(dialogues_in(reading))
    if task == "text":
        return Examples(reading.texts)
    if not (labelled := _labelled(reading)):
        raise UserError(
            "Transfer needs a label for each sentence, and the text has none. "
            "Call their column `label`, or name it with --label-column."
        )
    return Examples([text for text, _ in labelled], [Given(label) for _, label in labelled])


def rewrites_of(reading: Reading) -> list[list[str]]:
    """The labelled sentences' cells in each column that has `reference` in its name."""
    table, labels = Table(reading.columns), _label_cells(reading)
    columns = (table.texts(name) for name in table.names if "reference" in name.casefold())
    return [list(compress(cells, labels)) for cells in columns if any(cells)]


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


def training_table(reading: Reading, task: Task) -> pd.DataFrame:
    """A row a sentence or turn, in columns that a task finds without being told."""
    if task == "dialogue":
        numbered = enumerate(dialogues_in(reading), 1)
        rows = [(*turn, number) for number, turns in numbered for turn in turns]
        return pd.DataFrame(rows, columns=["text", "speaker", "dialogue"])
    if task == "transfer" and (column := reading.label_column):
        ours = {"text": reading.texts, "label": _label_cells(reading)}
        return beside(ours, reading.columns.drop(columns=column))
    return sentence_table(reading)


def beside(ours: Mapping[str, object], theirs: pd.DataFrame) -> pd.DataFrame:
    """Our columns, then the file's. One of the file's that has one of our names is renamed."""
    table = pd.DataFrame(ours)
    for name, values in theirs.reset_index(drop=True).items():
        while name in table or (name != values.name and name in theirs):
            name = f"{name} (file)"
        table[name] = values
    return table
