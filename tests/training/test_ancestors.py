"""The ladders that a corpus gets without pairs."""

from hypothesis import given
from hypothesis import strategies as st

from apovae_core.text.vocabulary import Vocabulary
from apovae_core.training.ancestors import find_ancestors


def ancestors_of_first(*texts):
    vocabulary = Vocabulary.build(texts, "words", 1, 100)
    found = find_ancestors([tuple(vocabulary.ids(text)) for text in texts], vocabulary)
    return sorted(map(vocabulary.text, found[0]), key=len)


def test_phrases_go_from_the_end():
    assert ancestors_of_first("We met friends in the park at night.") == [
        "We met friends.",
        "We met friends in the park.",
    ]


def test_a_word_that_never_ends_a_noun_phrase_is_dropped_and_the_article_agrees():
    others = "See the old barn.", "See the old shed."
    assert ancestors_of_first("We saw an old horse.", "See a cat.", *others) == ["We saw a horse."]


def test_the_subject_becomes_the_pronoun_that_its_verb_takes():
    pronouns = "So it goes, they say."
    assert ancestors_of_first("The soup was cold.", pronouns) == ["It was cold."]
    assert ancestors_of_first("The plums were cold.", pronouns) == ["They were cold."]


def test_an_object_becomes_something():
    found = ancestors_of_first("We painted a fence with brushes.", "Do something.")
    assert set(found) == {
        "We painted something.",
        "We painted a fence.",
        "We painted a fence with something.",
    }


def test_a_shorter_sentence_with_only_the_same_content_words_is_an_ancestor():
    found = ancestors_of_first("Every dog runs home.", "The dog runs.", "A cat runs.")
    assert found == ["The dog runs."]


def test_no_cut_ends_in_a_word_that_needs_another():
    assert ancestors_of_first("We think she said that it rained.") == []


WORDS = st.sampled_from(
    "a an the old red dog apple is are it they something said in of , . ! <unk>".split()
)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=12).map(" ".join), min_size=1, max_size=12))
def test_any_text_gives_ancestors_that_are_not_empty_and_add_no_content_word(texts):
    vocabulary = Vocabulary.build(texts, "words", 1, 100)
    sentences = [tuple(vocabulary.ids(text)) for text in texts]
    allowed = {*vocabulary.function_words, *vocabulary.ids("<unk>")}
    for sentence, found in zip(sentences, find_ancestors(sentences, vocabulary), strict=True):
        assert all(ancestor and set(ancestor) <= {*sentence, *allowed} for ancestor in found)
