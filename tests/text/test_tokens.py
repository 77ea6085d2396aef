"""Splitting text, joining it again, and content words."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apovae_core.text.content import content_words, words
from apovae_core.text.tokens import join, split


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("A dog runs.", "A dog runs ."),
        ("She doesn't like Tom's hat", "She does n't like Tom 's hat"),
        ("It’s what we’ve GOT, ISN'T it?", "It 's what we 've GOT , IS N'T it ?"),
        ("O'Sullivan left at six o'clock", "O'Sullivan left at six o'clock"),
        ("a well-fed <unk> (<unk>)", "a well - fed <unk> ( <unk> )"),
        ("$1,200.50 or 3%", "$ 1,200.50 or 3 %"),
        ("cafe\u0301\tau\u00a0lait\n", "café au lait"),
        ("猫が走る。", "猫 が 走 る 。"),
        ("बिल्ली दौड़ती है", "बिल्ली दौड़ती है"),
        ("go 👩‍👩‍👧!", "go 👩‍👩‍👧 !"),
        (" \n", ""),
    ],
)
def test_split(text, tokens):
    assert split(text) == tokens.split()


def test_whitespace_tokeniser_leaves_tokens_as_they_came():
    assert split(" mr. N  isn't\t<unk> ", "whitespace") == ["mr.", "N", "isn't", "<unk>"]


@pytest.mark.parametrize(
    "text",
    [
        "A dog runs. It's fast, isn't it?",
        'She said "go home" (twice) and left!',
        '"Go home," she said.',
        "A well-fed cat costs $5, or 10% more.",
        "The dogs' bowls are red/blue.",
        "<unk> runs past a <unk>.",
        "¿Dónde está?",
        "猫が走る。",
        "",
    ],
)
def test_ordinary_text_comes_back_from_its_lower_case_tokens(text):
    assert join(split(text.lower())) == text


def test_an_opening_abbreviation_takes_the_only_capital():
    assert join(["u.s.", "stocks", "fell"]) == "U.s. stocks fell"


def unspaced(text):
    return "".join(text.split())


@given(st.text() | st.text("an't’s <unk>.-\u0301\u200d\n"))
def test_split_loses_nothing_but_spaces(text):
    tokens = split(text)
    assert all(tokens)
    assert not any(" " in token or "\n" in token for token in tokens)
    written = unicodedata.normalize("NFC", text).replace("’", "'")
    assert unspaced("".join(tokens)) == unspaced(written)


@given(st.lists(st.text(st.characters(codec="ascii", min_codepoint=33), min_size=1)))
def test_join_changes_only_spaces_and_capitals(tokens):
    assert unspaced(join(tokens)).lower() == "".join(tokens).lower()


@given(st.lists(st.sampled_from('dog Tom 42 é 猫 <unk> . , ! ? ( ) " - / $ %'.split())))
def test_joined_tokens_split_into_the_same_tokens(tokens):
    assert split(join(tokens).lower()) == [token.lower() for token in tokens]


def test_words_are_runs_of_letters_and_digits():
    assert words("Tom's 2 well_fed cafés!") == ["tom", "s", "2", "well", "fed", "cafés"]


def test_content_words_keep_negators_and_drop_stop_words_and_single_letters():
    assert content_words("The Dog is not in a B movie, dog.") == {"dog", "not", "movie"}
