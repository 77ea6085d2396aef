"""How well a model's vocabulary and length limit suit some text."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from apovae_core.model.model import Model
from apovae_core.text import tokens
from apovae_core.text.vocabulary import UNK

POOR = 0.85  # below this share of known words, most sentences lose one that matters
_MOST_SENTENCES = 30_000


@dataclass(frozen=True)
class Coverage:
    known: float  # share of the words, without punctuation
    commonest_unknown: list[str]
    cut: int  # sentences past the length limit
    estimated: bool  # from a sample


def coverage(model: Model, texts: Sequence[str]) -> Coverage:
    vocabulary, limit = model._network.vocabulary, model._network.shape.max_length
    sample = random.Random(0).sample(texts, min(len(texts), _MOST_SENTENCES))
    counts, cut = Counter[str](), 0
    for text in sample:
        found = tokens.split(text.lower(), vocabulary.tokeniser)
        counts.update(found)
        cut += len(found) > limit
    words = Counter({word: n for word, n in counts.items() if any(map(str.isalnum, word))})
    unknown = Counter({word: n for word, n in words.items() if vocabulary.unknown(word)})
    return Coverage(
        known=1 - unknown.total() / max(words.total(), 1),
        commonest_unknown=[word for word, _ in unknown.most_common(12)],
        cut=round(cut * len(texts) / len(sample)),
        estimated=len(sample) < len(texts),
    )


def surprisal(model: Model, text: str) -> float:
    """Nats, by the frequencies of words in the model's corpus. An unknown word is the rarest."""
    vocabulary = model._network.vocabulary
    total = sum(vocabulary.counts)
    counts = (1 if word == UNK else vocabulary.counts[word] for word in vocabulary.ids(text))
    return sum(math.log(total / count) for count in counts)
