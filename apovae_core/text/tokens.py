"""Text to tokens, and tokens back to text with ordinary capitals and spacing."""

import unicodedata
from collections.abc import Sequence
from typing import Literal

import regex

Tokeniser = Literal["words", "whitespace"]
UNKNOWN = "<unk>"

_OTHER_UNKNOWN = regex.compile(r"(?<!\S)_unk(?!\S)", regex.IGNORECASE)  # Yahoo's and Yelp's
_CLITIC = r"n't|'(?:s|re|ve|ll|d|m)"
# A token runs to the next Unicode word boundary, or to a clitic that ends its word.
_TOKEN = regex.compile(
    rf"{UNKNOWN}|(?:{_CLITIC})\b|\S+?(?=(?:{_CLITIC})\b|\b|\s|$)", regex.WORD | regex.IGNORECASE
)
_JOINS_LEFT = regex.compile(rf"{_CLITIC}|[\p{{Pe}}\p{{Pf}}\p{{Term}}%…'/-]", regex.IGNORECASE)
_JOINS_RIGHT = regex.compile(r"[\p{Ps}\p{Pi}\p{Sc}#¿¡/-]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}、。！？，]+")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}")


def split(text: str, tokeniser: Tokeniser = "words") -> list[str]:
    """Tokens in the case in which they were written."""
    if "_" in text:
        text = _OTHER_UNKNOWN.sub(UNKNOWN, text)
    if tokeniser == "whitespace":
        return text.split()
    tokens: list[str] = _TOKEN.findall(unicodedata.normalize("NFC", text).replace("’", "'"))
    return tokens


def join(tokens: Sequence[str]) -> str:
    text, glued, quoting, opening = "", True, False, True
    for previous, token in zip(["", *tokens], tokens, strict=False):
        is_quote = token == '"'
        quoting ^= is_quote
        unspaced = _UNSPACED.fullmatch(token) and _UNSPACED.fullmatch(previous)
        closes = _JOINS_LEFT.fullmatch(token) or (is_quote and not quoting)
        text += "" if glued or closes or unspaced else " "
        text += token[0].upper() + token[1:] if opening else token
        glued = bool(_JOINS_RIGHT.fullmatch(token)) or (is_quote and quoting)
        if any(map(str.isalnum, token)):
            opening = False
        elif _SENTENCE_END.fullmatch(token):
            opening = True
    return text
