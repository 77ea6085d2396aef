"""The Interpolate page's disk: two sentences' plane, and the ways across it."""

import streamlit as st
from torch import Tensor

from apovae.app.component import Data, describe_disk, describe_sentence, mount
from apovae.app.library import publish
from apovae_core.explore.atlas import Atlas
from apovae_core.explore.disk import Disk
from apovae_core.explore.paths import PATHS, Plane, common_ancestor, shares
from apovae_core.model.model import rooted_space

_CURVE_POINTS = 193
_ABOUT = {
    "geodesic": ("Geodesic", "The shortest way there is."),
    "line": ("Straight line", "Straight in the coordinates."),
    "arc": ("Arc", "Around the root, without a dip."),
}


def show_plane(atlas: Atlas, first: str, second: str, steps: int) -> None:
    model, space = atlas.model, rooted_space(atlas.model)
    ends = [describe_sentence(model, text) for text in (first, second)]
    z = model.encode([first, second])
    plane = Plane.through(*z)

    def places(points: Tensor) -> list[Data]:
        found = zip(model.depth(points).tolist(), plane.angles(points).tolist(), strict=True)
        return [{"depth": depth, "angle": angle} for depth, angle in found]

    def decoded(points: Tensor) -> list[Data]:
        return [
            at | {"text": text}
            for at, text in zip(places(points), model.decode(points), strict=True)
        ]

    paths = []
    for name, path in PATHS.items():
        points = path(space, z[0], z[1], shares(steps))
        listed, (title, about) = decoded(points), _ABOUT[name]
        listed[int(model.depth(points).argmin())]["shallowest"] = name == "geodesic"
        curve = places(path(space, z[0], z[1], shares(_CURVE_POINTS)))
        paths.append(
            {"name": name, "title": title, "about": about, "steps": listed, "curve": curve}
        )
    data: Data = {
        "map": publish(atlas),
        "disk": describe_disk(Disk.holding(model, float(model.depth(z).max()))),
        "ends": [end | place for end, place in zip(ends, places(z), strict=True)],
        "ancestor": decoded(common_ancestor(space, z[0], z[1])[None])[0],
        "paths": paths,
        "address": {"model": st.session_state.model, "a": first, "b": second},
    }
    mount("plane", data, {})
