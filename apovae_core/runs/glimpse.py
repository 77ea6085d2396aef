"""What a model in training has to show: a few rays, and its disk."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from apovae_core.explore.atlas import map_sentences
from apovae_core.explore.disk import Places
from apovae_core.explore.rays import ray_points
from apovae_core.model.model import Model
from apovae_core.runs.records import Dots, Ray

_RAYS, _STEPS = 2, 4
_RAY_CHARACTERS = 70  # long enough to grow, and short enough to take in
_MOST_CHARACTERS = 300


def sample_rays(model: Model, texts: Sequence[str]) -> list[Ray]:
    sources = sorted(dict.fromkeys(texts), key=lambda text: abs(len(text) - _RAY_CHARACTERS))
    return [
        Ray(
            source=source[:_MOST_CHARACTERS],
            steps=model.decode(ray_points(model, model.encode([source])[0], _STEPS)),
        )
        for source in sources[:_RAYS]
    ]


def forming_disk(model: Model, texts: Sequence[str], losses: Tensor, before: Dots | None) -> Dots:
    """`losses` are nats a token."""
    atlas = map_sentences(model, texts)
    places = atlas.places
    if before and len(before.x) == len(places):
        places = _turned_towards(places, np.array(before.x) + 1j * np.array(before.y))
    return Dots(
        texts=[text[:_MOST_CHARACTERS] for text in texts],
        x=places.real.round(4).tolist(),
        y=places.imag.round(4).tolist(),
        lengths=atlas.lengths.tolist(),
        learned=(-losses).exp().nan_to_num().tolist(),
        rings=atlas.disk.radii(atlas.disk.rings).tolist(),
    )


def _turned_towards(places: Places, earlier: Places) -> Places:
    """A map may be turned or mirrored at will, so take the one that moves its dots least."""
    nearest = max(places, places.conj(), key=lambda option: abs(np.vdot(option, earlier)))
    turned: Places = nearest * np.exp(1j * np.angle(np.vdot(nearest, earlier)))
    return turned
