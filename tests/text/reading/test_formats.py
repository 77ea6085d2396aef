"""JSON, workbooks and Parquet."""

import datetime
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apovae_core.errors import UserError
from apovae_core.text.reading import ReadOptions, read_bytes

A, B = "The soup was cold.", "We liked the view."
FRAME = pd.DataFrame({"id": [7, 8], "text": [A, B]})


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in cells.items():
            sheet[address] = value
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_and_json_lines_are_read_under_either_name(name):
    for lines in (False, True):
        reading = read_bytes(FRAME.to_json(orient="records", lines=lines).encode(), name)
        assert (reading.texts, reading.columns["id"].tolist()) == ([A, B], [7, 8])


@pytest.mark.parametrize(
    "value",
    [
        *(
            json.loads(FRAME.to_json(orient=each))
            for each in ("columns", "index", "split", "table")
        ),
        [A, None, B],
        [[7, A], [8, B]],
        {"id": [7, 8], "text": [A, B]},
        {"version": 1, "tags": ["x", "y", "z"], "data": [{"text": A}, {"text": B}]},
        {"result": {"sentences": [A, B]}},
        {"r1": A, "r2": B},
        [{"post": {"body": text}, "tokens": [*text.split(), "and", "more"]} for text in (A, B)],
    ],
)
def test_json_shapes_give_the_same_sentences(value):
    assert read_bytes(json.dumps(value).encode(), "a.json").texts == [A, B]


def test_broken_json_is_refused_by_line():
    with pytest.raises(UserError, match="truncated or invalid at line 3"):
        read_bytes(b'{"text": "a"}\n\n{"text": "b', "a.jsonl")


def test_an_empty_text_column_does_not_yield_to_the_labels():
    with pytest.raises(UserError, match="'text' is empty"):
        read_bytes(b'[{"text": null, "label": "good"}]', "a.json")


KEYS = st.sampled_from(["text", "Text", "data", "columns", "", "0", "\ud83d"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab \ud83d", max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(JSON, min_size=1, max_size=2))
def test_any_json_can_be_exported_or_is_refused(values):
    try:
        reading = read_bytes("\n".join(map(json.dumps, values)).encode(), "a.json")
    except UserError:
        return
    exported = [reading.texts, reading.notes, reading.columns.to_dict("records")]
    assert json.dumps(exported, ensure_ascii=False, allow_nan=False).encode()


def test_the_first_sheet_with_text_is_read_and_named():
    reviews = dict(B2="Spring survey", B4="id", C4="text", D4="day", B5=7, C5=A, C7=B)
    reviews["D5"] = datetime.date(2024, 3, 1)
    data = workbook(Empty={}, Totals=dict(A1="n", A2=2), Reviews=reviews, Old=dict(A1="was", A2=B))
    reading = read_bytes(data, "a.xlsx")
    assert (reading.texts, reading.rows.tolist()) == ([A, B], [5, 7])
    assert reading.columns.to_dict("records")[0] == {"id": 7, "day": "2024-03-01"}
    assert reading.notes[0].startswith("Read the sheet 'Reviews'.")
    assert "'Old'" in reading.notes[0]
    assert read_bytes(data, "a.xlsx", ReadOptions(column="was")).texts == [B]


def test_a_stray_cell_in_a_far_corner_is_refused_before_the_sheet_is_laid_out():
    with pytest.raises(UserError, match="cells"):
        read_bytes(workbook(Sheet=dict(A1="text", A2=A, BZ1000000="x")), "a.xlsx")


def test_parquet_columns_come_as_values_that_json_can_hold():
    frame = pd.DataFrame(
        {
            "id": pd.array([7, None, 9], "Int64"),
            "post": [{"text": A}, {"text": B}, None],
            "label": pd.Categorical(["bad", None, "bad"]),
            "score": [1.5, float("inf"), None],
            "day": [datetime.date(2024, 3, 1), None, None],
            "vector": [[0.1], [0.2], [0.3]],
        }
    )
    reading = read_bytes(frame.to_parquet(), "a.parquet")
    assert (reading.texts, reading.rows.tolist(), reading.skipped) == ([A, B], [1, 2], 1)
    assert json.loads(json.dumps(reading.columns.to_dict("records"))) == [
        {"id": 7, "label": "bad", "score": 1.5, "day": "2024-03-01"},
        {"id": None, "label": None, "score": None, "day": None},
    ]
    assert "'vector'" in reading.notes[0]
