"""A picture as one HTML page that needs no server: hover, and rays that are decoded beforehand."""

import json
from importlib.resources import files
from string import Template

import numpy as np
import torch

from apovae_core.explore.atlas import SECTORS, guide_rows
from apovae_core.explore.rays import ray_points
from apovae_core.figures.interactive import TOOLBAR, plotly_figure
from apovae_core.figures.picture import Picture
from apovae_core.progress import Progress, in_chunks

_STEPS = 8


def offline_page(picture: Picture, progress: Progress) -> bytes:
    figure = plotly_figure(picture).update_layout(height=None)
    if not picture.atlas.model._network.shape.has_depth:  # and so no rays
        page: str = figure.to_html(config=TOOLBAR)
        return page.encode(errors="replace")
    chart = figure.to_html(full_html=False, div_id="figure", config=TOOLBAR)
    # Escaped, so that no sentence can close the script that holds it.
    rays = json.dumps(_rays(picture, progress)).replace("<", r"\u003c")
    template = Template(files(__package__).joinpath("offline.html").read_text(encoding="utf-8"))
    return template.substitute(chart=chart, rays=rays).encode(errors="replace")


def _rays(picture: Picture, progress: Progress) -> list[dict[str, object]]:
    """Those of the pins, and of every sentence or else a deep one for each sector."""
    atlas, model = picture.atlas, picture.atlas.model
    rows = picture.rows
    if len(rows) > SECTORS:
        rows = rows[np.unique(guide_rows(atlas.angles[rows], atlas.depths[rows]))]
    places = [*picture.pin_places, *picture.places[picture.rows.searchsorted(rows)]]
    texts = [*picture.pins, *(atlas.texts[row] for row in rows)]
    rays: list[dict[str, object]] = []
    for chunk in in_chunks(range(len(texts)), 8, progress, "Decoding rays"):
        ends = model.encode(texts[i] for i in chunk)
        z = torch.cat([ray_points(model, end, _STEPS) for end in ends])
        decoded, depths = model.decode(z), model.depth(z).numpy()
        for start, i in zip(range(0, len(z), _STEPS), chunk, strict=True):
            steps = slice(start, start + _STEPS)
            drawn = np.array([places[i]])  # only the map shows where a ray runs
            if picture.view == "map":
                drawn = atlas.disk.places(depths[steps], np.angle(places[i]))
            rays.append(
                {
                    "source": texts[i],
                    "texts": decoded[steps],
                    "depths": depths[steps].round(2).tolist(),
                    "x": drawn.real.round(4).tolist(),
                    "y": drawn.imag.round(4).tolist(),
                }
            )
    return rays
