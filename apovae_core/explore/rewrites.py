"""A sentence toward another label, and which of its words changed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from apovae_core.errors import require_between
from apovae_core.model.model import Model, known_label, require_task
from apovae_core.progress import Progress, in_chunks, silent
from apovae_core.text.examples import Given

STRONGEST = 100
_AT_ONCE = 256
_WORD = regex.compile(r"(\w+(?:['’]\w+)?(?: n't)?)")


class Piece(NamedTuple):
    text: str
    changed: bool


def toward(model: Model, label: str, strength: float | None = None) -> Model:
    require_task(model, "transfer")
    require_between("strength", strength, 0, STRONGEST)
    return model._given(Given(known_label(model, label)), strength)


def rewritten(told: Model, texts: Sequence[str], progress: Progress = silent) -> list[str]:
    """Like lengths go together, since a batch takes as long as its longest sentence."""
    outputs = dict.fromkeys(texts, "")
    for some in in_chunks(sorted(outputs, key=len), _AT_ONCE, progress, "Rewriting"):
        outputs.update(zip(some, told.decode(told.encode(some)), strict=True))
    return [outputs[text] for text in texts]


def marked(before: str, after: str) -> tuple[list[Piece], list[Piece]]:
    """Each text in pieces, which join up to it. Case, spacing and punctuation are no change."""
    parts = _WORD.split(before), _WORD.split(after)  # words are at the odd places
    old, new = (
        [word.casefold().replace(" ", "").replace("’", "'") for word in p[1::2]] for p in parts
    )
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return (
        _pieces(parts[0], {a + i for a, _, size in blocks for i in range(size)}),
        _pieces(parts[1], {b + i for _, b, size in blocks for i in range(size)}),
    )


def _pieces(parts: list[str], kept: set[int]) -> list[Piece]:
    every = (Piece(text, at % 2 == 1 and at // 2 not in kept) for at, text in enumerate(parts))
    return [piece for piece in every if piece.text]
