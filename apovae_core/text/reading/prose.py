"""Counting words, telling a heading from a sentence, and cutting prose into sentences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex
import sentencex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}"
# An address or a code is one word; about three characters are one where there are no spaces.
_WORD = regex.compile(rf"[{_UNSPACED}]{{1,3}}|\p{{L}}[^\s{_UNSPACED}]*")
_STOP = r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']*"
_FINAL_STOP = regex.compile(rf"{_STOP}\s*$", regex.REVERSE)
_SENTENCE_END = regex.compile(rf"{_STOP}(?:\s*$|\s+\p{{Lu}}|[{_UNSPACED}])")
_USUAL_HEADING = regex.compile(
    r"(?:\w+[ _-]){0,3}(?:text|sentence|review|comment|caption|message|feedback|response)s?",
    regex.IGNORECASE,
)
_OPENING_LINES = 1_000


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def is_usual_heading(text: str) -> bool:
    return bool(_USUAL_HEADING.fullmatch(text.strip()))


def reads_as_sentence(text: str) -> bool:
    words = count_words(text)
    return not is_usual_heading(text) and (words >= 3 or (words > 0 and _has_final_stop(text)))


def is_wrapped(lines: Sequence[str]) -> bool:
    """Whether lines end where the page did, and not where the sentences do."""
    pairs = [pair for pair in pairwise(lines[:_OPENING_LINES]) if all(pair)]
    return _is_punctuated(lines) and 4 * sum(_runs_on(*pair) for pair in pairs) > len(pairs)


def split_sentences(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each sentence of some trimmed lines, after the index of the line on which it starts."""
    for first, paragraph in _paragraphs(lines):
        text, line, line_end, position = " ".join(paragraph), first, len(paragraph[0]), 0
        for sentence in filter(None, map(str.strip, sentencex.segment("en", text))):
            position = text.find(sentence, position)
            while position > line_end:
                line += 1
                line_end += 1 + len(lines[line])
            position += len(sentence)
            yield line, sentence


def _paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, Sequence[str]]]:
    # Lines of a list often lack a full stop, so it takes evidence to join two of them.
    joinable = len(lines) > 1 and _is_punctuated(lines)
    wrapped = joinable and is_wrapped(lines)
    first = 0
    for end, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        if not (joinable and line and following and (wrapped or _runs_on(line, following))):
            if line:
                yield first, lines[first:end]
            first = end


def _is_punctuated(lines: Sequence[str]) -> bool:
    filled = list(filter(None, lines[:_OPENING_LINES]))
    return 8 * sum(bool(_SENTENCE_END.search(line)) for line in filled) > len(filled)


def _runs_on(line: str, following: str) -> bool:
    return not _has_final_stop(line) and following[0].isalpha() and not following[0].isupper()


def _has_final_stop(text: str) -> bool:
    return bool(_FINAL_STOP.match(text))
