"""The papers' BLEU of one sentence: NLTK's, with its smoothing method 7.

NLTK changed that method in 3.5 and again in 3.6.1, so no one version of it gives both formulas.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

Formula = Literal["old", "new"]  # NLTK 3.2.5 to 3.4.5, which the papers used; 3.6.1 and later
Words = Sequence[str]

_K = 5
_BEYOND = 5  # the order whose precision stands in for the one after the last


def ngrams(words: Words, order: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(order)), strict=False))


def sentence_bleu(
    written: Words, wanted: Words, formula: Formula = "old", order: int = 3, smoothed: int = 3
) -> float:
    """BLEU-`order`, with so many orders `smoothed`. It can pass 1."""
    length = len(written)
    if length < 2 or not _matches(written, wanted, 1):
        return 0.0
    precisions, zeros = [], 0
    for k in range(1, smoothed + 1):
        matches, total = _matches(written, wanted, k), max(length - k + 1, 1)
        zeros += not matches
        if matches:
            precisions.append(matches / total)
        elif formula == "old":
            precisions.append(1 / (k - 1 + _K / math.log(length)))
        else:
            precisions.append(math.log(length) / (_K * 2**zeros * total))
    precisions.append(_matches(written, wanted, _BEYOND) / max(length - _BEYOND + 1, 1))
    mean, product = precisions[0] + 1, 1.0
    for k in range(order):
        mean = (mean + precisions[k] + precisions[k + 1]) / 3
        product *= mean
    return min(1, math.exp(1 - len(wanted) / length)) * math.pow(product, 1 / order)


def _matches(written: Words, wanted: Words, order: int) -> int:
    return (Counter(ngrams(written, order)) & Counter(ngrams(wanted, order))).total()
