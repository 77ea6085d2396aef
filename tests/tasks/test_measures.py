"""The tasks' measures, against values that were worked out elsewhere or by hand."""

import numpy as np
import pytest

from apovae_core import UserError
from apovae_core.evaluation.dialogue import distinct
from apovae_core.evaluation.sentence_bleu import sentence_bleu
from apovae_core.evaluation.word_vectors import read_vectors, similarities


@pytest.mark.parametrize(
    ("written", "wanted", "formula", "nltks"),
    [
        ("no thanks </s>", "yes i do </s>", "old", 0.2237),
        ("no thanks </s>", "yes i do </s>", "new", 0.1655),
        ("a b c d e", "a b c d e", "old", 1.1539),
        ("no", "no", "old", 0),
        ("x y", "a b", "new", 0),
    ],
)
def test_sentence_bleu_is_nltks(written, wanted, formula, nltks):
    assert sentence_bleu(written.split(), wanted.split(), formula) == pytest.approx(nltks, abs=1e-4)


def test_distinct_pools_the_replies():
    replies = [["a", "b", "a"], ["a", "b"], []]
    assert (distinct(replies, 1), distinct(replies, 2), distinct([[]], 2)) == (2 / 5, 2 / 3, 0)


def test_the_three_similarities(tmp_path):
    (file := tmp_path / "vectors.txt").write_text("4 2\nup 0 1\nright 2 0\nleft -3 0\nfar 9 9\n")
    vectors = read_vectors(file, {"up", "right", "left", "4"})
    assert set(vectors) == {"up", "right", "left"}
    average, extrema, greedy = similarities(["up", "right", "left", "unknown"], ["up"], vectors)
    assert (average, extrema) == pytest.approx((np.sqrt(1 / 2), np.sqrt(1 / 10)))
    assert greedy == pytest.approx((1 + 1 / 3) / 2)
    assert similarities(["unknown"], ["up"], vectors) == [0, 0, 0]


@pytest.mark.parametrize("content", ["", "up one two", "up 1 2\nright 1 2 3", "up nan 1"])
def test_a_file_that_has_no_vectors_is_refused(tmp_path, content):
    (file := tmp_path / "vectors.txt").write_text(content)
    with pytest.raises(UserError, match="has no vectors"):
        read_vectors(file, {"up", "right"})
