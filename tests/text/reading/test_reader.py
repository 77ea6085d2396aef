"""Options, splitting and pairs."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apovae_core.errors import UserError
from apovae_core.text.reading import ReadOptions, read_bytes, read_pairs

TABLE = b'Title,Body,Mood\nLunch,"It rained. We left\nearly.",bad\nTea,It rained.,good\n'
SPLIT = ReadOptions(split="sentences", encoding="utf-8")


def test_columns_are_named_in_any_case():
    reading = read_bytes(TABLE, "a.csv", ReadOptions(column=" title ", label_column="MOOD"))
    assert (reading.texts, reading.label_column) == (["Lunch", "Tea"], "Mood")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.csv", dict(column="text"), "'Title', 'Body', 'Mood'"),
        ("a.csv", dict(label_column="label"), "'Title', 'Body', 'Mood'"),
        ("a.csv", dict(column="body", label_column="body"), "both"),
        ("a.txt", dict(column="body"), "plain text"),
        ("a.csv", dict(split="words"), "lines or sentences"),
        ("a.csv", dict(encoding="klingon"), "Unknown encoding"),
        ("a.csv", dict(encoding="hex"), "Unknown encoding"),
        ("a.csv", dict(encoding="utf-32"), "not valid utf-32"),
    ],
)
def test_a_bad_option_names_its_cause(name, options, cause):
    with pytest.raises(UserError, match=cause):
        read_bytes(TABLE, name, ReadOptions(**options))


@pytest.mark.parametrize("name", ["notes", "ptb.train", ""])
def test_an_unknown_extension_is_plain_text(name):
    reading = read_bytes(b"a, b\n\n a, b \n", name)
    assert (reading.texts, reading.rows.tolist(), reading.repeated) == (["a, b"] * 2, [1, 3], 1)


def test_a_line_of_ten_thousand_words_is_read_whole():
    line = " ".join(["word"] * 10_000)
    assert read_bytes(f"It rained.\n{line}\n".encode(), "a.txt").texts == ["It rained.", line]


def test_half_a_surrogate_pair_in_utf_16_is_replaced():
    data = "Cut \ud83d off".encode("utf-16", "surrogatepass")
    assert read_bytes(data, "a.txt", ReadOptions(encoding="utf-16")).texts == ["Cut \ufffd off"]


def test_split_cells_remember_their_row():
    reading = read_bytes(TABLE, "a.csv", SPLIT)
    assert reading.texts == ["It rained.", "We left early.", "It rained."]
    assert (reading.rows.tolist(), reading.repeated) == ([2, 2, 3], 1)
    assert reading.columns["Mood"].tolist() == ["bad", "bad", "good"]


@pytest.mark.parametrize("text", ["Nice room. Poor food\nWould return\n", "a dog\nran off\nfast"])
def test_splitting_keeps_the_lines_of_a_list_apart(text):
    assert len(read_bytes(text.encode(), "a.txt", SPLIT).texts) == 3


@settings(derandomize=True, deadline=None)
@given(st.text('aB .?"(。雨\n\u2029', max_size=60))
def test_splitting_loses_nothing_and_finds_each_first_line(text):
    text = f"Start {text}"
    reading = read_bytes(text.encode(), "a.txt", SPLIT)
    lines = enumerate(text.split("\n"), 1)
    characters = [(row, each) for row, line in lines for each in "".join(line.split())]
    for row, sentence in zip(reading.rows, reading.texts, strict=True):
        assert characters[0][0] == row
        for expected in "".join(sentence.split()):
            assert characters.pop(0)[1] == expected
    assert not characters


@pytest.mark.parametrize(
    "text",
    [
        'Hypothesis\tPremise\tLabel\ndogs run\t" two dogs run\tEntailment\nno\tyes "\tneutral\n',
        'id\tspecific\tgeneral\n1\t" two dogs run\tdogs run\n2\tno partner\t\n',
        'long\tshort\n" two dogs run\tdogs run\n',
        '" two dogs run\tdogs run\n',
    ],
)
def test_pairs_are_specific_then_general(tmp_path, text):
    (path := tmp_path / "pairs.tsv").write_text(text)
    assert read_pairs(path) == [('" two dogs run', "dogs run")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "A dog runs.\n", "plain text"),
        ("a.csv", "a,b,c\nx,y,z\n", "'a', 'b', 'c'"),
        ("a.csv", "premise,hypothesis,label\nTwo dogs run.,Dogs run.,0\n", "entailment"),
        ("a.csv", "premise,hypothesis\nTwo dogs run.,\n", "both"),
    ],
)
def test_a_file_without_pairs_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=cause):
        read_pairs(tmp_path / name)


def test_reading_needs_neither_torch_nor_streamlit():
    check = (
        "import sys, apovae_core.text.reading; assert not {'torch', 'streamlit'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
