"""A trained model, as programs see it."""

import copy
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from apovae_core.errors import UserError, require_one_of
from apovae_core.geometry.spaces import RootedSpace
from apovae_core.model.conditions import Condition
from apovae_core.model.network import Network
from apovae_core.model.search import beam_search
from apovae_core.model.storage import read_phrases
from apovae_core.text.dialogues import context_of
from apovae_core.text.examples import Given, Task, label_key
from apovae_core.text.rows import Rows
from apovae_core.text.vocabulary import PAD

_TOKENS_AT_ONCE = 2048
_POINTS_AT_ONCE = 64
_FARTHEST = 1e6  # coordinates beyond this would overflow the decoder's float32
_MADE_FOR = {"text": "plain text", "transfer": "rewriting toward a label", "dialogue": "dialogue"}

Context = str | Iterable[str]


class Model:
    """Sentences to points and back. `apovae_core.load` and `apovae_core.train` return one."""

    def __init__(self, network: Network, folder: Path) -> None:
        self._network = network.eval().requires_grad_(False)
        self._folder, self._phrases = folder, read_phrases(folder)
        self._condition = _condition_of(network, Given())
        self._strength: float | None = None

    def __repr__(self) -> str:
        shape = self._network.shape
        return f"<Model {self._folder.name}: {shape.name}, {shape.latent}-dimensional {self.space}>"

    @property
    def space(self) -> str:
        """One of "ball", "flat" and "sphere"."""
        return self._network.space.name

    @property
    def curvature(self) -> float:
        """c. The ball's radius is 1/√c. It is 0 in flat space, and -1 on the unit sphere."""
        return self._network.space.curvature

    @property
    def task(self) -> str:
        """One of "text", "transfer" and "dialogue"."""
        return self._network.shape.task

    @property
    def labels(self) -> tuple[str, ...]:
        """Those that a transfer model can write."""
        return self._network.labels

    def encode(
        self, sentences: Iterable[str], *, label: str | None = None, context: Context | None = None
    ) -> Tensor:
        """The posterior's centres, (n, d) float64. Sentences are cut at the length limit."""
        require_latent(self)
        network, texts = self._network, [sentences] if isinstance(sentences, str) else sentences
        condition = self._told(label, context)._condition
        return centres(network, tokenised(network, texts), network.shape.max_length, condition)

    def decode(
        self, z: Tensor | ArrayLike, *, label: str | None = None, context: Context | None = None
    ) -> list[str]:
        """The sentence at each point. A point at or past the rim is held inside it."""
        told = self._told(label, context)
        points = self._points(z).reshape(-1, self._network.shape.latent)
        return [
            self._network.vocabulary.text(ids)
            for start in range(0, len(points), _POINTS_AT_ONCE)
            for ids in unpadded(told._search(points[start : start + _POINTS_AT_ONCE]))
        ]

    def depth(self, z: Tensor | ArrayLike) -> Tensor:
        """Each point's distance from the origin; NaN on a sphere, which has none."""
        return self._network.space.depth(self._points(z))

    def distance(self, z: Tensor | ArrayLike, w: Tensor | ArrayLike) -> Tensor:
        """Distances between points, whose leading axes broadcast."""
        z, w = self._points(z), self._points(w)
        if any(
            a != b and 1 not in (a, b) for a, b in zip(z.shape[::-1], w.shape[::-1], strict=False)
        ):
            raise UserError(f"Cannot pair points of shapes {tuple(z.shape)} and {tuple(w.shape)}.")
        return self._network.space.distance(z, w)

    def _told(self, label: str | None, context: Context | None) -> Self:
        if label is not None:
            require_task(self, "transfer")
        if context is not None:
            require_task(self, "dialogue")
            return self._given(context_of(context))
        return self if label is None else self._given(Given(known_label(self, label)))

    def _given(self, given: Given, strength: float | None = None) -> Self:
        """The same model, with a label or a context behind whatever it encodes and decodes."""
        bound = copy.copy(self)
        bound._condition, bound._strength = _condition_of(self._network, given), strength
        return bound

    @torch.no_grad()
    def _from_prior(self, count: int, generator: torch.Generator) -> Tensor:
        network, told = self._network, self._condition
        prior = network.prior_given(told.features) if told else network.prior
        assert prior
        blank = torch.zeros(count, network.shape.latent, dtype=torch.float64)
        return prior.sample_like(blank, generator)

    @torch.inference_mode()
    def _search(self, z: Tensor) -> Tensor:
        return beam_search(self._network, z, self._condition, self._strength)

    def _points(self, z: Tensor | ArrayLike) -> Tensor:
        require_latent(self)
        size = self._network.shape.latent
        try:
            points = torch.as_tensor(z, dtype=torch.float64, device="cpu")
        except (TypeError, ValueError) as error:
            raise UserError(f"Points must be rows of {size} numbers, as `encode` gives.") from error
        if points.shape == (0,):
            return points.view(0, size)
        if points.shape[-1:] != (size,):
            raise UserError(f"A point has {size} coordinates; got shape {tuple(points.shape)}.")
        if not points.isfinite().all():
            raise UserError("A point has a coordinate that is not a finite number.")
        excess = (points.abs().amax(-1, keepdim=True) / _FARTHEST).clamp_min(1)
        return self._network.space.hold_inside(points / excess)


@torch.no_grad()
def _condition_of(network: Network, given: Given) -> Condition | None:
    return network.condition(network.cues([given])[np.zeros(1, np.int64)])


def require_task(model: Model, task: Task) -> None:
    if model.task != task:
        raise UserError(
            f"{model._folder.name} was made for {_MADE_FOR[model.task]}, not for "
            f"{_MADE_FOR[task]}. Choose a model whose task is {task}."
        )


def known_label(model: Model, label: object) -> str:
    require_one_of("label", key := label_key(str(label)), model.labels)
    return key


def require_latent(model: Model) -> None:
    if not model._network.shape.has_latent:
        raise UserError(
            f"{model._folder.name} is a plain language model: it has no latent space, so its "
            "sentences have no points. It can be sampled, evaluated and compared."
        )


def rooted_space(model: Model) -> RootedSpace:
    """For whatever needs a root: rays, branches and depths."""
    require_latent(model)
    if not isinstance(space := model._network.space, RootedSpace):
        raise UserError(
            f"{model._folder.name} puts sentences on a sphere, where no point is nearer to a root "
            "than another, so it has no depths and no rays."
        )
    return space


def tokenised(network: Network, texts: Iterable[str]) -> Rows:
    rows = Rows(
        network.vocabulary.typed_ids(text) if isinstance(text, str) else () for text in texts
    )
    if not rows.lengths.all():
        raise UserError(f"Sentence {rows.lengths.argmin() + 1} is empty, or is not text.")
    return rows


@torch.no_grad()
def centres(
    network: Network, rows: Rows, limit: int | None = None, condition: Condition | None = None
) -> Tensor:
    """Each row's point, from its first `limit` tokens."""
    z = torch.empty(len(rows), network.shape.latent, dtype=torch.float64)
    for group in rows.by_length(_TOKENS_AT_ONCE):
        ids = torch.from_numpy(rows.padded(group)[:, :limit])
        each = condition.for_rows(len(ids)) if condition else None
        z[group] = network.encode(ids, condition=each).distribution.centre
    return z


def unpadded(ids: Tensor) -> list[list[int]]:
    return [[i for i in row if i != PAD] for row in ids.tolist()]
