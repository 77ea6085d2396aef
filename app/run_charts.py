"""Pictures of a run: its curves, its rays, and its disk as it forms."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from apovae.app.messages import plain
from apovae_core.figures.colouring import colour_by
from apovae_core.figures.interactive import GUIDE_LINES, literal
from apovae_core.runs.records import Dots, Status
from apovae_core.text.content import words

_COLOURS = ("#0f9d8a", "#e69f00")
_FAINTEST = 0.12
_MARGIN = dict(l=0, r=0, t=0, b=0)


def curves(status: Status, names: dict[str, str], height: int, unit: str) -> go.Figure:
    """`names` gives a legend's label to each key of the checks that is wanted."""
    checks = pd.DataFrame(status.checks)
    last_step = max(checks["step"].max(), 10)  # or its ticks would be fractions
    lines = [
        go.Scatter(
            x=checks["step"],
            y=checks[key],
            name=label,
            mode="lines+markers" if len(checks) < 20 else "lines",
            line=dict(color=colour, width=2),
            marker=dict(size=5),
        )
        for (key, label), colour in zip(names.items(), _COLOURS, strict=False)
        if key in checks
    ]
    return go.Figure(lines).update_layout(
        height=height,
        margin=_MARGIN,
        showlegend=True,
        hovermode="x unified",
        legend=dict(orientation="h", x=0, y=1, yanchor="bottom"),
        xaxis=dict(fixedrange=True, range=[0, 1.03 * last_step], tickprefix="step ", nticks=4),
        yaxis=dict(fixedrange=True, rangemode="tozero", title=unit, hoverformat=".2f"),
    )


def forming_disk(dots: Dots, height: int) -> go.Figure:
    colouring = colour_by(pd.Series(dots.lengths, name="length"))
    scatter = go.Scatter(
        x=dots.x,
        y=dots.y,
        text=list(map(literal, dots.texts)),
        hoverinfo="text",
        mode="markers",
        marker=dict(
            color=[colouring.colours[code] for code in colouring.codes],
            opacity=[max(share, _FAINTEST) for share in dots.learned],
            size=[5 + 4 * share for share in dots.learned],
            line_width=0,
        ),
    )
    line = dict(color=GUIDE_LINES, width=1)
    axis = dict(visible=False, range=[-1.03, 1.03], fixedrange=True, constrain="domain")
    return go.Figure(scatter).update_layout(
        height=height,
        margin=_MARGIN,
        shapes=[
            dict(type="circle", x0=-r, y0=-r, x1=r, y1=r, layer="below", line=line)
            for r in (*dots.rings, 1)
        ],
        xaxis=axis,
        yaxis=axis | dict(scaleanchor="x"),
        transition=dict(duration=900, easing="cubic-in-out"),
    )


def ladder(steps: Sequence[str]) -> str:
    """Each different step, with its new words in bold."""
    lines, before = [], set[str]()
    for step in dict.fromkeys(steps):
        marked = (
            f"**{plain(word)}**" if before and not before.issuperset(words(word)) else plain(word)
            for word in step.split()
        )
        lines.append(f"1. {' '.join(marked)}")
        before = set(words(step))
    return "\n".join(lines)
