"""Awkward files of the kinds that people really have."""

import json
from pathlib import Path

import pytest

from apovae_core.text.reading import EXTENSIONS, ReadOptions, read_bytes, read_file

INPUTS = Path(__file__).parent / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_gives_the_expected_sentences_from_disk_and_as_an_upload(name):
    options = ReadOptions(split="sentences" if name == "wrapped-prose.txt" else "lines")
    reading = read_file(INPUTS / name, options)
    assert reading.texts == EXPECTED[name]
    assert len(reading.rows) == len(reading.columns) == len(reading.texts)
    assert read_bytes((INPUTS / name).read_bytes(), name.upper(), options).texts == reading.texts
    assert name.rpartition(".")[2] in EXTENSIONS


@pytest.mark.parametrize(
    ("name", "column", "other", "values", "rows", "skipped"),
    [
        ("bom-crlf.csv", "Text", "Label", "good good fine fine", [2, 3, 4, 5], 0),
        ("windows-1252-semicolons.csv", "Review", "Nr", "1 2 3 4", [2, 3, 4, 5], 0),
        ("utf-16-tabs.txt", "sentence", "label", "good good fine fine", [2, 3, 4, 5], 0),
        ("title-rows.csv", "comment", "id", "1 2 3 4", [4, 5, 7, 8], 0),
        ("blanks-and-quotes.tsv", "text", "label", "fine bad fine good", [2, 4, 5, 6], 1),
        ("breaks-inside-cells.csv", "text", "id", "1 2 3", [2, 3, 4], 0),
        ("gaps.jsonl", "text", "id", "1 4", [1, 4], 3),
    ],
)
def test_other_columns_and_rows_stay_aligned(name, column, other, values, rows, skipped):
    reading = read_file(INPUTS / name)
    assert (reading.column, reading.rows.tolist(), reading.skipped) == (column, rows, skipped)
    assert list(map(str, reading.columns[other])) == values.split()
    assert column in reading.column_choices and column not in reading.columns


def test_wrapped_prose_gets_a_hint_until_it_is_split():
    assert "--split sentences" in read_file(INPUTS / "wrapped-prose.txt").notes[0]
    split = read_file(INPUTS / "wrapped-prose.txt", ReadOptions(split="sentences"))
    assert (split.rows.tolist(), split.notes) == ([1, 1, 2, 5, 5], [])


@pytest.mark.parametrize("name", ["clean.txt", "clean.csv", "markup.txt", "other-scripts.txt"])
def test_ordinary_files_get_no_remarks(name):
    assert read_file(INPUTS / name).notes == []
