import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from apovae_core.explore.atlas import map_sentences
from apovae_core.explore.tables import map_table, to_csv
from apovae_core.text.reading import read_bytes


def cells(table):
    return list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"), newline="")))


def test_rows_keep_their_number_and_columns_even_under_one_of_our_names(tiny_model):
    reading = read_bytes(b"topic,text\npets,A dog runs.\nnone,\nfarm,A horse sleeps.\n", "a.csv")
    table = map_table(map_sentences(tiny_model, reading.texts), reading)
    assert list(table) == ["row", "text", "length", "depth", "x", "y", "topic", "topic (file)"]
    assert table[["row", "topic (file)"]].to_numpy().tolist() == [[2, "pets"], [4, "farm"]]


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "\t=A1"])
def test_a_formula_is_exported_as_text_in_cells_and_headings(formula):
    assert cells(pd.DataFrame({formula: [formula]})) == [[f"'{formula}"], [f"'{formula}"]]


def test_negative_numbers_and_missing_cells_stay_as_they_are():
    table = pd.DataFrame({"x": [-0.5, 1], "score": ["-3", None], "mixed": [-1, "a"]})
    assert cells(table)[1:] == [["-0.5", "-3", "-1"], ["1.0", "", "a"]]


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
def test_any_other_text_survives_the_export(text):
    assert cells(pd.DataFrame({"text": [f"é{text}"], "row": [1]}))[1] == [f"é{text}", "1"]
