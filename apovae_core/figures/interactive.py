"""A picture as a Plotly figure."""

import html
import math
import textwrap

import numpy as np
import plotly.graph_objects as go

from apovae_core.figures.colouring import RAMP
from apovae_core.figures.picture import Picture

GUIDE_LINES = "rgba(128, 128, 140, 0.35)"  # these two hold on light and dark pages
TOOLBAR = {"displaylogo": False, "showSendToCloud": False}  # which would upload the sentences
_CHAIN = "#0f9d8a"
_MOST_VECTOR_DOTS = 5000  # beyond this, WebGL
_LONGEST_HOVER = 400


def plotly_figure(picture: Picture) -> go.Figure:
    figure = go.Figure([*_dots(picture), *_chain(picture)])
    figure.update_layout(
        template="plotly_white",
        height=720,
        margin=dict(
            l=10, r=10, t=10, b=10 + 18 * len(picture.notes) + 50 * (picture.view != "map")
        ),
        hovermode="closest",
        legend=dict(title=literal(picture.colouring.title), itemsizing="constant"),
    )
    if picture.view == "map":
        _draw_disk(figure, picture)
    else:
        x_title, y_title = picture.axis_titles
        figure.update_layout(xaxis_title=x_title, yaxis_title=y_title)
    figure.add_annotation(
        text="<br>".join(picture.notes),
        name="notes",
        xref="paper",
        yref="paper",
        x=0,
        y=0,
        yanchor="top",
        yshift=-50 * (picture.view != "map"),
        align="left",
        showarrow=False,
        font=dict(size=12, color="#80808c"),
    )
    return figure


def literal(text: str, width: int = 60) -> str:
    """Plotly reads tags and, in a notebook, TeX. Users' text must show as it was written."""
    shortened = text if len(text) <= _LONGEST_HOVER else f"{text[:_LONGEST_HOVER]}…"
    lines = (html.escape(line, quote=False) for line in textwrap.wrap(shortened, width))
    return "<br>".join(lines).replace("$", "&#36;")


def _dots(picture: Picture) -> list[go.Scatter | go.Scattergl]:
    colouring, codes, count = picture.colouring, picture.codes, len(picture.rows)
    scatter = go.Scatter if count <= _MOST_VECTOR_DOTS else go.Scattergl
    size = min(max(220 / math.sqrt(count), 3), 10)
    depth = "<br><i>depth %{customdata}</i>" * picture.atlas.model._network.shape.has_depth

    def trace(chosen: np.ndarray, name: str, **marker: object) -> go.Scatter | go.Scattergl:
        rows = picture.rows[chosen]
        return scatter(
            x=picture.places[chosen].real,
            y=picture.places[chosen].imag,
            text=[literal(picture.atlas.texts[row]) for row in rows],
            customdata=picture.atlas.depths[rows].round(2),
            hovertemplate=f"%{{text}}{depth}<extra></extra>",
            mode="markers",
            name=name,
            showlegend=bool(name),
            marker=dict(size=size, opacity=0.85, **marker),
        )

    if colouring.span is None:
        return [
            trace(codes == code, literal(colouring.labels[code], 40), color=colouring.colours[code])
            for code in np.unique(codes)
        ]
    (low, high), missing = colouring.span, codes == len(colouring.colours) - 1
    ramp = dict(
        color=low + (high - low) * codes[~missing] / (len(colouring.colours) - 2),
        colorscale=list(RAMP),
        cmin=low,
        cmax=max(high, low + 1e-9),
        # Above the plot, where a phone has room for it.
        colorbar=dict(
            title=literal(colouring.title, 20),
            orientation="h",
            x=0,
            xanchor="left",
            thickness=10,
            lenmode="pixels",
            len=240,
            outlinewidth=0,
        ),
    )
    blanks = [trace(missing, "(blank)", color=colouring.colours[-1])] if missing.any() else []
    return [trace(~missing, "", **ramp), *blanks]


def _chain(picture: Picture) -> list[go.Scatter]:
    if not picture.pins:
        return []
    # Above and below in turn, since a chain's sentences lie close together.
    sides = [("top center", "bottom center")[i % 2] for i in range(len(picture.pins))]
    chain = go.Scatter(
        x=picture.pin_places.real,
        y=picture.pin_places.imag,
        text=[literal(f"{i}. {pin}", 44) for i, pin in enumerate(picture.pins, 1)],
        mode="lines+markers+text",
        textposition=sides,
        textfont=dict(size=13, weight=600, shadow="auto"),
        line=dict(color=_CHAIN, width=2),
        marker=dict(color=_CHAIN, size=11, symbol="diamond"),
        hoverinfo="text",
        showlegend=False,
        cliponaxis=False,
    )
    return [chain]


def _draw_disk(figure: go.Figure, picture: Picture) -> None:
    faint = dict(layer="below", line=dict(color=GUIDE_LINES, width=1))
    small = dict(showarrow=False, font=dict(size=11, color="#80808c"))
    radii = [*(radius for radius, _ in picture.rings), 1]
    shapes = [dict(type="circle", x0=-r, y0=-r, x1=r, y1=r, **faint) for r in radii]
    labels = [dict(x=0, y=-radius, text=label, **small) for radius, label in picture.rings]
    for edge, name, place, tilt in picture.wedges:
        shapes.append(dict(type="line", x0=0, y0=0, x1=edge.real, y1=edge.imag, **faint))
        text = literal(name) or " "  # Plotly fills an empty annotation with its own words
        labels.append(dict(x=place.real, y=place.imag, text=text, textangle=-tilt, showarrow=False))
    figure.update_layout(
        shapes=shapes,
        annotations=labels,
        xaxis=dict(visible=False, range=[-1.1, 1.1]),
        yaxis=dict(visible=False, range=[-1.1, 1.1], scaleanchor="x"),
    )
