"""Words and content words, as the hierarchy figures define them."""

import re
from functools import cache

NEGATORS = frozenset("no not never nothing nobody none neither nor cannot without".split())


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

    return frozenset(ENGLISH_STOP_WORDS - NEGATORS)


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case."""
    return re.findall(r"[^\W_]+", text.lower())


def plain_words(text: str) -> list[str]:
    """The same whether or not a text is tokenised: "was n't" is "wasn't"."""
    return words(text.lower().replace(" n't", "n't").replace(" n’t", "n’t"))


def is_content(word: str) -> bool:
    return len(word) > 1 and word.isalnum() and word not in _stop_words()


def content_words(text: str) -> set[str]:
    return set(filter(is_content, words(text)))
