"""The 5-gram model, and the figures that rest on it."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from apovae_core.evaluation.generation import forward_and_reverse, generation_figures
from apovae_core.evaluation.ngrams import NgramModel
from apovae_core.progress import silent
from apovae_core.text.vocabulary import END, UNK

WORDS = 8
SENTENCE = st.lists(st.sampled_from([UNK, *range(END + 1, WORDS)]), max_size=9)


@given(st.lists(SENTENCE, min_size=1, max_size=40), SENTENCE)
def test_after_any_words_the_next_ones_probabilities_add_up_to_one(corpus, opening):
    model = NgramModel(corpus, WORDS)
    endings = [[], [UNK], *([word] for word in range(END + 1, WORDS))]
    logs = [model.log_probabilities([opening + last], ends=True)[len(opening)] for last in endings]
    assert np.exp(logs).sum() == pytest.approx(1)


def test_a_bigram_model_by_hand():
    """Too small to estimate discounts, so counts of 1, 2 and more lose 0.5, 1 and 1.5."""
    model = NgramModel([[3, 4], [3, 4], [3, 4], [4]], words=5, order=2)
    # Word 3 follows one other, 4 follows two and the end one, so 2 of 4 go to all four alike.
    alone = {3: 0.5 / 4 + 0.5 / 4, 4: 1 / 4 + 0.5 / 4, END: 0.5 / 4 + 0.5 / 4}
    expected = [
        1.5 / 4 + 2 / 4 * alone[3],
        1.5 / 3 + 0.5 * alone[4],
        2.5 / 4 + 1.5 / 4 * alone[END],
    ]
    assert np.exp(model.log_probabilities([[3, 4]], ends=True)) == pytest.approx(expected)
    assert len(model.log_probabilities([[3, 4]], ends=False)) == 2


def test_discounts_come_from_the_counts_of_counts():
    counts = {3: 1, 4: 1, 5: 1, 6: 2, 7: 2, 8: 3, 9: 4}  # and the end, once
    model = NgramModel([[word for word, n in counts.items() for _ in range(n)]], 10, order=1)
    one, two, three = 1 - 2 * 0.5 * 2 / 4, 2 - 3 * 0.5 * 1 / 2, 3 - 4 * 0.5 * 1 / 1
    freed = (4 * one + 2 * two + 2 * three) / 15
    (found,) = model.log_probabilities([[6]], ends=False)
    assert math.exp(found) == pytest.approx((2 - two) / 15 + freed / 9)


def test_forward_rewards_fluency_and_reverse_needs_variety_too(tiny_model, sentences):
    vocabulary = tiny_model._network.vocabulary
    real, others = (
        [vocabulary.ids(s) for s in part] for part in (sentences[:300], sentences[300:])
    )
    good, stuck, backward = (
        forward_and_reverse(samples, real, len(vocabulary))
        for samples in (others, others[:1] * 100, [ids[::-1] for ids in others])
    )
    assert max(good["ppl_forward"], stuck["ppl_forward"]) < backward["ppl_forward"] / 10
    assert good["ppl_reverse"] < stuck["ppl_reverse"] / 5


def test_bleu_is_of_sentences_written_back_from_their_points(tiny_model, sentences):
    known, strange = (
        generation_figures(tiny_model, texts, sentences, silent)
        for texts in (sentences[:30], ["Zebras graze under acacias all day long."])
    )
    assert known["bleu"] > 40 and strange["bleu"] < 10
    assert known["ppl_forward"] is None  # its prior has no density to draw from
