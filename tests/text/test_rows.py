"""Rows against plain lists."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from apovae_core.text.rows import Rows
from apovae_core.text.vocabulary import PAD

sentences = st.lists(st.lists(st.integers(1, 9), max_size=12), min_size=1, max_size=12)


@given(sentences)
def test_padding_keeps_the_rows_in_the_order_asked_for(lists):
    width = max(1, *map(len, lists))
    expected = [row + [PAD] * (width - len(row)) for row in reversed(lists)]
    assert Rows(iter(lists)).padded(np.arange(len(lists))[::-1]).tolist() == expected


@given(sentences)
def test_totals_sum_each_rows_values(lists):
    values = np.arange(10) + 0.5
    assert Rows(lists).totals(values) == pytest.approx([values[row].sum() for row in lists])


@given(sentences, st.integers(1, 30))
def test_groups_hold_every_row_once_within_the_budget(lists, tokens):
    rows = Rows(lists)
    groups = list(rows.by_length(tokens))
    assert sorted(np.concatenate(groups)) == list(range(len(lists)))
    assert all(len(group) == 1 or rows.padded(group).size <= tokens for group in groups)


def test_no_rows_make_no_groups():
    assert list(Rows([]).by_length(10)) == []
