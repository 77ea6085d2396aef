"""A trained model, as programs see it."""

from collections.abc import Iterable
from pathlib import Path

import torch
from numpy.typing import ArrayLike
from torch import Tensor

from apovae_core.errors import UserError
from apovae_core.geometry.spaces import RootedSpace
from apovae_core.model.network import Network
from apovae_core.model.search import beam_search
from apovae_core.text.rows import Rows
from apovae_core.text.vocabulary import PAD

_TOKENS_AT_ONCE = 2048
_POINTS_AT_ONCE = 64
_FARTHEST = 1e6  # coordinates beyond this would overflow the decoder's float32


class Model:
    """Sentences to points and back. `apovae_core.load` and `apovae_core.train` return one."""

    def __init__(self, network: Network, folder: Path) -> None:
        self._network = network.eval().requires_grad_(False)
        self._folder = folder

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

    def encode(self, sentences: Iterable[str]) -> Tensor:
        """The posterior's centres, (n, d) float64. Sentences are cut at the length limit."""
        require_latent(self)
        network, texts = self._network, [sentences] if isinstance(sentences, str) else sentences
        return centres(network, tokenised(network, texts), network.shape.max_length)

    def decode(self, z: Tensor | ArrayLike) -> list[str]:
        """The sentence at each point. A point at or past the rim is held inside it."""
        points = self._points(z).reshape(-1, self._network.shape.latent)
        return [
            self._network.vocabulary.text(ids)
            for start in range(0, len(points), _POINTS_AT_ONCE)
            for ids in unpadded(self._search(points[start : start + _POINTS_AT_ONCE]))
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

    @torch.inference_mode()
    def _search(self, z: Tensor) -> Tensor:
        return beam_search(self._network, z)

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
def centres(network: Network, rows: Rows, limit: int | None = None) -> Tensor:
    """Each row's point, from its first `limit` tokens."""
    z = torch.empty(len(rows), network.shape.latent, dtype=torch.float64)
    for group in rows.by_length(_TOKENS_AT_ONCE):
        ids = torch.from_numpy(rows.padded(group)[:, :limit])
        z[group] = network.encode(ids).distribution.centre
    return z


def unpadded(ids: Tensor) -> list[list[int]]:
    return [[i for i in row if i != PAD] for row in ids.tolist()]
