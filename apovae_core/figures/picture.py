"""What a figure shows, whichever library draws it."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from apovae_core.explore.atlas import Atlas
from apovae_core.explore.correlation import spearman
from apovae_core.explore.disk import Places
from apovae_core.explore.embedding import embed
from apovae_core.explore.layout import Floats
from apovae_core.explore.projections import (
    MOST_PROJECTED,
    NARROW_DEGREES,
    NEIGHBOURS,
    VIEW_TITLES,
    Cloud,
    ViewName,
    as_places,
    sample_rows,
)
from apovae_core.explore.rays import locate_all
from apovae_core.figures.colouring import Colouring
from apovae_core.text.rows import Indices

MOST_DRAWN = 20_000
MOST_PINS = 20
_LETTERS_A_RADIAN = 36


class Wedge(NamedTuple):
    edge: complex  # on the rim
    name: str  # as much of it as fits
    label_place: complex
    tilt: float  # degrees anticlockwise, for a name that lies along the rim and upright


@dataclass(frozen=True, eq=False)
class Picture:
    view: ViewName
    atlas: Atlas
    rows: Indices
    places: Places  # of the rows
    colouring: Colouring  # of the whole atlas
    pins: Sequence[str]
    pin_places: Places
    notes: list[str] = field(default_factory=list)  # what it shows, and how truly

    @property
    def axis_titles(self) -> tuple[str, str]:
        if self.view == "depth":
            return "Length, in tokens", "Depth"
        return f"{VIEW_TITLES[self.view]} 1", f"{VIEW_TITLES[self.view]} 2"

    @property
    def rings(self) -> list[tuple[float, str]]:
        """Each depth ring's radius and label."""
        disk = self.atlas.disk
        labels = [f"{'' if i else 'depth '}{depth:g}" for i, depth in enumerate(disk.rings)]
        return list(zip(disk.radii(disk.rings).tolist(), labels, strict=True))

    @property
    def wedges(self) -> Iterator[Wedge]:
        for topic in self.atlas.topics[0]:
            start, end = self.atlas.span(topic)
            middle, room = (start + end) / 2, min(_LETTERS_A_RADIAN * (end - start), 40)
            fitting = (name for name in (topic.name, topic.name.split(",")[0]) if len(name) <= room)
            name = next(fitting, f"{topic.name[: int(room)]}…" if room > 3 else "")
            tilt = math.degrees(middle) % 180 - 90
            yield Wedge(cmath.rect(1, start), name, cmath.rect(1.05, middle), tilt)

    @property
    def codes(self) -> Indices:
        return self.colouring.codes[self.rows].astype(np.int64)


def cloud_of(atlas: Atlas, rows: Indices, pins: Sequence[str]) -> Cloud:
    return Cloud(atlas, sample_rows(rows, MOST_PROJECTED), locate_all(atlas.model, pins, MOST_PINS))


def compose(
    view: ViewName,
    atlas: Atlas,
    rows: Indices,
    colouring: Colouring,
    pins: Sequence[str],
    embedded: Floats | None = None,
) -> Picture:
    """`embedded` is the result of `embed` on `cloud_of` these rows, if a worker has made it."""
    cloud, notes = cloud_of(atlas, rows, pins), []
    if view in ("map", "depth") and not atlas.model._network.shape.has_depth:
        notes.append("A sphere has no root and no depth, so this is PCA.")
        view = "pca"
    if view == "depth":
        picture = _depth_and_length(cloud, sample_rows(rows, MOST_DRAWN), colouring, pins)
        return replace(picture, notes=[*_sample_note(len(picture.rows), len(rows)), *picture.notes])
    if view in ("umap", "tsne") and not cloud.can_embed:
        notes.append(f"{VIEW_TITLES[view]} needs more different sentences, so this is PCA.")
        view = "pca"

    if view == "map":
        places = cloud.on_map()
    elif view == "pca":
        places = cloud.principal_components()
    else:
        places = as_places(embed(view, cloud.distances) if embedded is None else embedded)
    shown, drawn = cloud.rows, places[: len(cloud.rows)]
    if view == "map":  # it costs nothing a sentence, so it shows more than were measured
        shown = sample_rows(rows, MOST_DRAWN)
        drawn = atlas.disk.places(atlas.depths[shown], atlas.angles[shown])
    notes += [*_sample_note(len(shown), len(rows)), *_fidelity_notes(view, cloud, places)]
    return Picture(view, atlas, shown, drawn, colouring, pins, places[len(cloud.rows) : -1], notes)


def _depth_and_length(
    cloud: Cloud, rows: Indices, colouring: Colouring, pins: Sequence[str]
) -> Picture:
    atlas, network = cloud.atlas, cloud.atlas.model._network
    lengths, depths = atlas.lengths[rows], atlas.depths[rows]
    pin_lengths = np.array([len(network.vocabulary.typed_ids(pin)) for pin in pins])
    pin_places = pin_lengths + 1j * atlas.model.depth(cloud.pinned).numpy()
    notes = []
    if (agreement := spearman(lengths.tolist(), depths.tolist())) is not None:
        notes.append(f"Spearman correlation of depth and length: {agreement:.2f}.")
    if network.shape.posterior == "tree":
        notes.append("This model computes depth from word frequencies; it did not learn it.")
    return Picture("depth", atlas, rows, lengths + 1j * depths, colouring, pins, pin_places, notes)


def _sample_note(shown: int, total: int) -> list[str]:
    return [f"A random sample of {shown:,} of the {total:,} sentences."] * (shown < total)


def _fidelity_notes(view: ViewName, cloud: Cloud, places: Places) -> list[str]:
    kept, notes = cloud.fidelity(places), []
    if kept.depth is not None:
        notes.append(f"Depth kept: {kept.depth:.2f} (Spearman, with drawn distance from the root).")
    if kept.neighbours is not None:
        notes.append(
            f"Neighbours kept: {kept.neighbours:.0%} by distance, {kept.meanings:.0%} by direction "
            f"(each one's {NEIGHBOURS} nearest among {len(cloud.rows):,})."
        )
    if kept.neighbours is not None and view == "map":
        share = cloud.kept_in_angle()
        notes.append(f"Angle kept: {share:.0%} of those by direction lie within {NARROW_DEGREES}°.")
    return notes or ["Too few different sentences to tell what this view keeps."]
