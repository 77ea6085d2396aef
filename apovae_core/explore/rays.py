"""Rays: the straight way from the root to a sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor

from apovae_core.errors import UserError
from apovae_core.model.model import Model, rooted_space

MOST_CHARACTERS = 2000


def locate(model: Model, sentence: str) -> Tensor:
    """A typed sentence's point. Unlike `Model.encode`, it refuses a sentence rather than cut it."""
    require_readable(model, sentence)
    return model.encode([sentence])[0]


def require_readable(model: Model, sentence: str) -> None:
    limit = model._network.shape.max_length
    if not sentence.strip():
        raise UserError("The sentence is empty. Type a few words.")
    if len(sentence) > MOST_CHARACTERS:
        raise UserError(f"The sentence is too long: the limit is {MOST_CHARACTERS:,} characters.")
    if (length := len(model._network.vocabulary.typed_ids(sentence))) > limit:
        raise UserError(f"The sentence is too long: {length} tokens, and this model reads {limit}.")


def locate_all(model: Model, sentences: Sequence[str], most: int) -> Tensor:
    if len(sentences) > most:
        raise UserError(f"That is {len(sentences):,} sentences, and the limit is {most}.")
    points = [locate(model, sentence) for sentence in sentences]
    return torch.stack(points) if points else model.encode([])


def ray_points(model: Model, z: Tensor, steps: int) -> Tensor:
    """Step k of n lies at k/n of the point's depth."""
    space = rooted_space(model)
    shares = torch.arange(1, steps + 1, dtype=torch.float64)[:, None] / steps
    return space.from_origin(shares * space.to_origin(z))
