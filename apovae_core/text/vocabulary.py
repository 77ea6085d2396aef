"""The words that a model knows, and what its corpus said about each."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

from pydantic import BaseModel, ConfigDict, PositiveInt, model_validator

from apovae_core.text import tokens
from apovae_core.text.content import is_content
from apovae_core.text.tokens import UNKNOWN, Tokeniser

PAD, UNK, END = 0, 1, 2
_RESERVED = ("<pad>", UNKNOWN, "<end>")


class Vocabulary(BaseModel):
    """Ids run from the reserved three through the commonest word to the rarest."""

    model_config = ConfigDict(frozen=True)

    tokeniser: Tokeniser
    words: list[str]  # each in its usual spelling; text is matched in lower case
    counts: list[PositiveInt]
    function_words: list[int]  # stored, so that a model does not depend on a library's stop list

    @model_validator(mode="after")
    def _check(self) -> Self:
        if tuple(self.words[:3]) != _RESERVED or len(self.counts) != len(self.words):
            raise ValueError("the words and their counts do not match")
        if not all(self.words) or not all(0 <= i < len(self.words) for i in self.function_words):
            raise ValueError("a word is missing")
        return self

    @classmethod
    def build(
        cls,
        texts: Sequence[str],
        tokeniser: Tokeniser,
        min_count: int,
        max_size: int,
        spelt_as_in: Iterable[str] = (),
    ) -> Self:
        counts = Counter(word for text in texts for word in tokens.split(text.lower(), tokeniser))
        common = [word for word, count in counts.most_common() if count >= min_count]
        known = [word for word in common if word not in _RESERVED][:max_size]
        known_counts = [counts[word] for word in known]
        spellings = _usual_spellings([*texts, *spelt_as_in], tokeniser)
        return cls(
            tokeniser=tokeniser,
            words=[*_RESERVED, *(spellings.get(word, word) for word in known)],
            counts=[1, max(counts.total() - sum(known_counts), 1), len(texts), *known_counts],
            function_words=_function_words(known),
        )

    def grown_from(self, older: Self, share: float, max_size: int) -> Self:
        """These words and then an older vocabulary's, whose counts weigh `share` of these."""
        # Counts are whole numbers, so these are scaled up rather than the older ones down.
        weight = max(round(sum(older.counts) / sum(self.counts) / share), 1)
        counts = Counter(
            {w.lower(): n * weight for w, n in zip(self.words, self.counts, strict=True)}
        )
        for word, count in zip(older.words, older.counts, strict=True):
            if len(counts) < max_size + len(_RESERVED) or word.lower() in counts:
                counts[word.lower()] += count
        known = [word for word, _ in counts.most_common() if word not in _RESERVED]
        # A text without capitals says nothing of how "I" or "London" is written.
        own = self.words if any(word != word.lower() for word in self.words) else ()
        spellings = {word.lower(): word for word in (*self.words, *older.words, *own)}
        return type(self)(
            tokeniser=self.tokeniser,
            words=[*_RESERVED, *map(spellings.__getitem__, known)],
            counts=[counts[word] for word in (*_RESERVED, *known)],
            function_words=_function_words(known),
        )

    def places_in(self, other: Self) -> list[int]:
        """For each id here, the word's id in another vocabulary, or -1."""
        theirs = other._ids
        return [PAD, UNK, END, *(theirs.get(word.lower(), -1) for word in self.words[END + 1 :])]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word.lower(): i for i, word in enumerate(self.words) if i not in (PAD, END)}

    def ids(self, text: str) -> list[int]:
        known = self._ids
        return [known.get(word, UNK) for word in tokens.split(text.lower(), self.tokeniser)]

    def typed_ids(self, text: str) -> list[int]:
        """For placing a sentence. Likelihoods use `ids`, which keeps a text's own tokens."""
        return self.ids(self.respaced(text))

    def respaced(self, text: str) -> str:
        """Ordinary text as a tokenised corpus has it: "isn't so." becomes "is n't so".

        Only unknown tokens are taken apart, and only marks that the corpus lacks are dropped.
        """
        if self.tokeniser != "whitespace":
            return text
        known, written = self._ids, []
        for token in tokens.split(text, self.tokeniser):
            pieces = [token] if token.lower() in known else tokens.split(token)
            written += [p for p in pieces if p.lower() in known or any(map(str.isalnum, p))]
        return " ".join(written) or text

    def unknown(self, text: str) -> list[str]:
        """Each unknown word once, as written."""
        written = dict.fromkeys(tokens.split(self.respaced(text), self.tokeniser))
        return [word for word in written if word.lower() not in self._ids]

    def text(self, ids: Iterable[int]) -> str:
        """With a full stop after a last word, if the corpus usually has one."""
        written = [self.words[i] for i in ids]
        ends_in_word = bool(written) and (written[-1][-1].isalnum() or written[-1] == UNKNOWN)
        stops = self.counts[self._ids["."]] if "." in self._ids else 0
        return tokens.join(written + ["."] * (ends_in_word and 2 * stops > self.counts[END]))


def _function_words(known: Sequence[str]) -> list[int]:
    return [i for i, word in enumerate(known, len(_RESERVED)) if not _says_something(word)]


def _says_something(word: str) -> bool:
    ideograph = len(word) == 1 and word.isalpha() and not word.islower()
    # Scripts such as Devanagari write vowels as marks, which `isalnum` does not count.
    has_marks = len(word) > 2 and any(unicodedata.category(c).startswith("M") for c in word)
    return is_content(word) or word == "n't" or ideograph or has_marks


def _usual_spellings(texts: Iterable[str], tokeniser: Tokeniser) -> dict[str, str]:
    """Each word's commonest spelling in mid-sentence, among the texts that have capitals at all."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        if not text.islower() and not text.isupper():
            written = tokens.split(text, tokeniser)
            for previous, word in pairwise(written):
                if previous not in '.!?"':
                    seen[word.lower()][word] += 1
    return {word: spellings.most_common(1)[0][0] for word, spellings in seen.items()}
