"""What a map's sentences are about, and names for its wedges."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from apovae_core.text.content import content_words
from apovae_core.text.tokens import UNKNOWN

_NO_TOPIC = re.compile(rf"{UNKNOWN}|\b\w+n['’]t\b|['’](?:ve|ll)\b", re.IGNORECASE)
_WORDS_IN_NAME = 2
_THEMES = 12
_COMMONEST_THEME_WORD = 0.12  # as a share of the sentences


class Topic(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    start: int  # the leaves from `start` up to, but not including, `end`
    end: int


def themes(texts: Sequence[str]) -> NDArray[np.float64]:
    """Each text's place among a few themes, by latent semantic analysis. A tiny text has none."""
    from sklearn.decomposition import TruncatedSVD  # slow to import
    from sklearn.feature_extraction.text import TfidfVectorizer

    bags = [_topic_words(text) for text in texts]
    counts, most = Counter(word for bag in bags for word in bag), _COMMONEST_THEME_WORD * len(texts)
    useful = sorted(word for word, count in counts.items() if 1 < count <= most)
    if min(len(useful), len(texts)) <= _THEMES:
        return np.zeros((len(texts), 0))
    weights = TfidfVectorizer(analyzer=sorted, vocabulary=useful).fit_transform(bags)
    return np.asarray(TruncatedSVD(_THEMES, random_state=0).fit_transform(weights))


def name_topics(texts: Sequence[str], bounds: Sequence[int]) -> list[Topic]:
    """Each run of texts is named by the words that are commonest there and rare elsewhere."""
    runs = list(pairwise(bounds))
    counts = [Counter(w for text in texts[a:b] for w in _topic_words(text)) for a, b in runs]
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


def _topic_words(text: str) -> set[str]:
    return content_words(_NO_TOPIC.sub(" ", text))


def _name(ranked: list[str], taken: set[str]) -> str:
    chosen: list[str] = []
    for word in ranked:
        if not any(word[:4] == other[:4] or word == f"{other}s" for other in chosen):  # same stem
            chosen.append(word)
        if len(chosen) >= _WORDS_IN_NAME and ", ".join(chosen) not in taken:
            break
    return "" if ", ".join(chosen) in taken else ", ".join(chosen)
