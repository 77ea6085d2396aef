import numpy as np

from apovae_core.text.phrases import Phrases
from apovae_core.text.rows import Rows


def unheard(*sentences):
    phrases, rows = Phrases(Rows([[3, 4, 5, 6], [7, 4, 5, 8, 9]]), []), Rows(sentences)
    return phrases.unheard(rows.padded(np.arange(len(rows)))).tolist()


def test_a_corpus_sentence_has_no_unheard_run_however_it_is_padded():
    assert unheard([3, 4, 5, 6], [7, 4, 5, 8, 9]) == [[0, 0, 0], [0, 0, 0]]


def test_a_splice_is_caught_only_by_runs_longer_than_the_overlap():
    assert unheard([7, 4, 5, 6]) == [[0, 1, 2]]


def test_stopping_early_is_unheard():
    assert unheard([3, 4, 5]) == [[1, 1, 1]]


def test_only_content_words_that_never_meet_clash():
    dog, barks, cat, purrs, the = range(3, 8)
    phrases = Phrases(Rows([[the, dog, barks], [cat, purrs]] * 50), function_words=[the])
    usual, mixed, light = phrases.clashes(np.array([[dog, barks], [dog, purrs], [the, purrs]]))
    assert (usual, light) == (0, 0) and mixed > 3
