import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from apovae_core.text.phrase_filter import PhraseFilter
from apovae_core.text.rows import Rows


def unheard(phrases, sentences):
    rows = Rows(sentences)
    return phrases.unheard(rows.padded(np.arange(len(rows))))


@given(st.lists(st.lists(st.integers(3, 30_000), min_size=1, max_size=12), min_size=1))
def test_nothing_in_the_corpus_is_unheard(sentences):
    assert not unheard(PhraseFilter.of(Rows(sentences)), sentences).any()


def test_few_strange_runs_pass_for_heard():
    corpus, others = np.random.default_rng(0).integers(3, 1000, (2, 2000, 9)).tolist()
    shifted = [[token + 1000 for token in sentence] for sentence in others]
    assert 0.96 < unheard(PhraseFilter.of(Rows(corpus)), shifted).mean() / 20 < 0.99


def test_an_empty_filter_objects_to_nothing():
    assert unheard(PhraseFilter(b""), [[3, 4, 5]]).tolist() == [0]


def test_a_stored_filter_keeps_its_meaning():
    stored = PhraseFilter(bytes.fromhex("3c8b54484358a34897d755496a88c50c802aa419c83b"))
    assert PhraseFilter.of(Rows([[3, 4, 5, 6], [7, 4, 5, 8, 9]])) == stored
    assert unheard(stored, [[3, 4, 5, 6], [7, 4, 5, 6]]).tolist() == [0, 3]
