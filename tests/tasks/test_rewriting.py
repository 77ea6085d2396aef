import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from apovae_core.explore.rewrites import marked
from apovae_core.training.restyling import Restyler


def changed(pieces):
    return [piece.text for piece in pieces if piece.changed]


def test_only_other_words_are_marked():
    old, new = marked("the soup was n't good , sadly", "The soup wasn’t very tasty, sadly.")
    assert (changed(old), changed(new)) == (["good"], ["very", "tasty"])


@given(st.text(), st.text())
def test_the_pieces_join_up_to_each_text(before, after):
    joined = ["".join(piece.text for piece in pieces) for pieces in marked(before, after)]
    assert joined == [before, after]


def test_a_restyled_sentence_swaps_its_marking_word_and_keeps_the_rest():
    bad, good, nouns = 3, 4, range(6, 12)
    sentences = [(noun, 5, word) for noun in nouns for word in (bad, good)] * 20
    restyler = Restyler(sentences, np.array([0, 1] * 120), 12)
    written = {restyler.restyled((7, 5, bad), 0, random.Random(seed)) for seed in range(20)}
    assert written == {(7, 5, good)}
