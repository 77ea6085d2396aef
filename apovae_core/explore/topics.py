"""Names for the wedges of a map."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pydantic import BaseModel, ConfigDict

from apovae_core.text.content import content_words

_WORDS_IN_NAME = 2


class Topic(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    start: int  # the leaves from `start` up to, but not including, `end`
    end: int


def name_topics(texts: Sequence[str], bounds: Sequence[int]) -> list[Topic]:
    """Each run of texts is named by the words that are commonest there and rare elsewhere."""
    runs = list(pairwise(bounds))
    counts = [Counter(w for text in texts[a:b] for w in content_words(text)) for a, b in runs]
    overall = sum(counts, Counter[str]())
    topics: list[Topic] = []
    for (start, end), inside in zip(runs, counts, strict=True):

        def weight(word: str, size: int = end - start, inside: Counter[str] = inside) -> float:
            share = inside[word] / size
            return share * math.log(share / (overall[word] / len(texts)) + 0.01)

        ranked = sorted(inside, key=lambda word: (-weight(word), word))
        name = _name(ranked, {topic.name for topic in topics}) or f"topic {len(topics) + 1}"
        topics.append(Topic(name=name, start=start, end=end))
    return topics


def _name(ranked: list[str], taken: set[str]) -> str:
    chosen: list[str] = []
    for word in ranked:
        if not any(word[:4] == other[:4] or word == f"{other}s" for other in chosen):  # same stem
            chosen.append(word)
        if len(chosen) >= _WORDS_IN_NAME and ", ".join(chosen) not in taken:
            break
    return "" if ", ".join(chosen) in taken else ", ".join(chosen)
