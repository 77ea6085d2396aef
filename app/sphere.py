"""Explore and Interpolate for a model on a sphere, which has no root and so no disk."""

import math

import numpy as np
import plotly.graph_objects as go
import streamlit as st
import torch

from apovae.app.controls import Scene
from apovae.app.messages import plain, warn_of_unknown
from apovae.app.sitemap import page
from apovae_core.explore.finding import Mask
from apovae_core.explore.paths import Plane, shares
from apovae_core.explore.rays import locate
from apovae_core.figures.interactive import GUIDE_LINES, TOOLBAR, literal, plotly_figure
from apovae_core.figures.picture import MOST_PINS, compose
from apovae_core.model.model import Model

_NO_RAYS = (
    "This model's sentences lie on a **sphere**. No point of a sphere is more central than "
    "another, so there is no root, no depth and no ray to drag along."
)
_ACCENT = "#0f9d8a"


def show_sphere(scene: Scene, typed: str, found: Mask | None) -> None:
    atlas, rows = scene.sheet.atlas, np.flatnonzero(scene.shown if found is None else found)
    chart, panel = st.columns([3, 2], gap="large")
    panel.info(_NO_RAYS, icon=":material/public:")
    if not len(rows):
        chart.caption("Nothing matches.")
        return
    pins = [*scene.pins, *filter(None, [typed])][-MOST_PINS:]
    picture = compose("pca", atlas, rows, scene.colouring, pins)
    figure = plotly_figure(picture).update_annotations(visible=False, selector={"name": "notes"})
    figure.update_layout(template="streamlit", height=640, margin_b=10)
    clicked = chart.plotly_chart(
        figure, key="sphere", on_select="rerun", selection_mode="points", config=TOOLBAR
    ).selection["points"]
    chart.caption(
        f"{scene.sheet.caption} Their two principal components. {' '.join(picture.notes)}"
    )
    chosen = typed
    for point in clicked:
        nearest = np.abs(picture.places - complex(point["x"], point["y"])).argmin()
        chosen = atlas.texts[picture.rows[nearest]]
    if chosen:
        panel.caption(f"From the point of “{plain(chosen)}”, the model writes:")
        panel.markdown(f"### {plain(atlas.model.decode(atlas.model.encode([chosen]))[0])}")
    else:
        panel.caption("Click a dot, or type a sentence, to read what the model writes there.")
    panel.page_link(page("interpolate"), label="Travel along a great circle →")
    panel.page_link(page("views"), label="Other projections →")


def show_great_circle(model: Model, first: str, second: str, steps: int) -> None:
    a, b = locate(model, first), locate(model, second)
    plane, apart = Plane.through(a, b), float(model.distance(a, b))
    points = model._network.space.geodesic(a, b, shares(steps)[:, None])
    texts = model.decode(points)
    chart, panel = st.columns([2, 3], gap="large")
    with panel:
        st.caption(f"{_NO_RAYS} Two sentences lie on one great circle, and are joined by its arc.")
        warn_of_unknown(model._network.vocabulary.unknown(f"{first} {second}"))
        turn = st.slider("Degrees from A, toward B", -180, 180, round(math.degrees(apart) / 2))
        angle = plane.angles(a) - math.radians(turn)
        st.markdown(f"### {plain(model.decode(plane.directions(angle))[0])}", anchors=False)
        st.markdown("\n".join(f"1. {plain(text)}" for text in texts))
    figure = _circle(plane.angles(points), texts, angle)
    chart.plotly_chart(figure, config={"displayModeBar": False})
    chart.caption(f"A and B are {math.degrees(apart):.0f}° apart.")


def _circle(steps: torch.Tensor, texts: list[str], here: torch.Tensor) -> go.Figure:
    def on_circle(angles: torch.Tensor, radius: float = 1, **looks: object) -> go.Scatter:
        x, y = (radius * part.numpy() for part in (angles.cos(), angles.sin()))
        return go.Scatter(x=x, y=y, **{"hoverinfo": "skip", **looks})

    arc = torch.lerp(steps[0], steps[0] - (steps[0] - steps[-1]) % math.tau, shares(100))
    traces = [
        on_circle(shares(200) * math.tau, mode="lines", line_color=GUIDE_LINES),
        on_circle(arc, mode="lines", line=dict(color=_ACCENT, width=3)),
        on_circle(
            steps,
            mode="markers",
            marker=dict(color=_ACCENT, size=9),
            text=list(map(literal, texts)),
            hoverinfo="text",
        ),
        on_circle(steps[[0, -1]], 1.12, mode="text", text=["A", "B"], textfont_size=18),
        on_circle(here[None], mode="markers", marker=dict(color="#e69f00", size=18)),
    ]
    axis = dict(visible=False, range=[-1.2, 1.2], fixedrange=True, constrain="domain")
    return go.Figure(traces).update_layout(
        height=480,
        margin=dict(l=0, r=0, t=0, b=0),
        showlegend=False,
        xaxis=axis,
        yaxis=axis | dict(scaleanchor="x"),
    )
