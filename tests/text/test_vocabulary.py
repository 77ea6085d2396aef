"""Vocabularies, and the costs that depth is computed from."""

import numpy as np
import pytest
from pydantic import ValidationError

from apovae_core.text.information import DepthScale, token_costs
from apovae_core.text.vocabulary import END, PAD, UNK, Vocabulary

TEXTS = ["The dog saw Paris.", "The dog saw the dog.", "a dog left paris", "THE DOG SAW SOMETHING"]


def build(texts=TEXTS, tokeniser="words", min_count=1, max_size=100):
    return Vocabulary.build(texts, tokeniser, min_count, max_size)


def test_ids_run_from_the_reserved_three_through_the_commonest_word():
    vocabulary = build()
    assert vocabulary.words[:6] == ["<pad>", "<unk>", "<end>", "dog", "the", "saw"]
    assert vocabulary.counts[END:6] == [4, 5, 4, 3]


def test_text_is_matched_in_any_case_and_written_in_its_usual_spelling():
    vocabulary = build()
    assert vocabulary.text(vocabulary.ids("the DOG left paris .")) == "The dog left Paris."


def test_other_text_lends_spellings_but_no_words():
    vocabulary = Vocabulary.build(["we saw rome"], "words", 1, 100, ["In Rome and Oslo."])
    assert vocabulary.words[3:] == ["we", "saw", "Rome"]


@pytest.mark.parametrize("limit", [dict(min_count=3), dict(max_size=3)])
def test_words_left_out_are_counted_as_unknown(limit):
    vocabulary = build(**limit)
    assert vocabulary.ids("the dog left") == [4, 3, UNK]
    assert vocabulary.counts[UNK] == 7


def test_unknown_words_are_listed_once_as_written():
    assert build().unknown("The Zebra saw a Zebra, PARIS <unk>") == ["Zebra", ","]


def test_reserved_names_in_a_text_never_pad_or_end_it():
    vocabulary = build(["a <pad> <end> <unk>"], "whitespace")
    assert vocabulary.ids("<pad> a <end> <unk>") == [UNK, 3, UNK, UNK]


def test_negation_and_ideographs_are_not_function_words():
    vocabulary = build(["the cat isn't a 猫 ."])
    assert [vocabulary.words[i] for i in vocabulary.function_words] == ["the", "is", "a", "."]


@pytest.mark.parametrize(
    "damage",
    [dict(counts=[1, 1, 1]), dict(function_words=[99]), dict(words=["a"], counts=[1])],
    ids=["counts", "function words", "reserved"],
)
def test_an_inconsistent_vocabulary_is_refused(damage):
    with pytest.raises(ValidationError):
        Vocabulary.model_validate(build().model_dump() | damage)


def test_a_token_costs_its_surprisal_over_the_mean():
    vocabulary = build(["dog " * 800 + "cat " * 100 + "yak " * 100])
    surprisal = -np.log([0.8, 0.1, 0.1])
    expected = surprisal / (surprisal @ [0.8, 0.1, 0.1])
    assert token_costs(vocabulary)[3:] == pytest.approx(expected, rel=0.05)


def test_a_rare_function_word_costs_less_than_a_noun_and_an_unknown_as_much_as_any():
    vocabulary = build([*TEXTS, "zebra"])
    costs = token_costs(vocabulary)
    something, dog, zebra = costs[vocabulary.ids("something dog zebra")]
    assert something < dog < zebra == costs[UNK] == costs.max()
    assert costs[PAD] == costs[END] == 0


def test_depth_scale_runs_from_below_the_ancestors_to_the_99th_percentile():
    scale = DepthScale.fit(np.linspace(10, 110, 101), np.full(50, 3.0))
    assert (scale.root_size, scale.root_size + scale.span) == pytest.approx((2, 109))
    assert 10 <= min(scale.corpus_sizes) < max(scale.corpus_sizes) <= 109


def test_depth_scale_of_one_sentence_still_has_a_span():
    scale = DepthScale.fit(np.array([4.0]), np.array([]))
    assert (scale.root_size, scale.span) == (3, 1)


def test_ordinary_text_is_respaced_for_a_tokenised_corpus_but_not_for_its_likelihood():
    vocabulary = Vocabulary.build(["the u.s. is n't $ N"], "whitespace", 1, 99)
    text = "The U.S. isn't $N, Bob."
    assert vocabulary.respaced(text) == "The U.S. is n't $ N Bob"
    assert vocabulary.unknown(text) == ["Bob"]
    assert (len(vocabulary.typed_ids(text)), len(vocabulary.ids(text))) == (7, 5)
