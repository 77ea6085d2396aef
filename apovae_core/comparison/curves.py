"""Learning curves: a line a recipe, in a band from its lowest seed to its highest."""

import html
from collections.abc import Sequence
from itertools import cycle, product

import pandas as pd
import plotly.graph_objects as go

from apovae_core.comparison.results import Result
from apovae_core.figures.colouring import OKABE_ITO

CURVES = {
    "valid_loss": "Reconstruction loss on held-out text (nats a sentence)",
    "neg_elbo": "−ELBO on held-out text (nats a sentence)",
    "loss": "Reconstruction loss in training (nats a sentence)",
    "kl": "KL (nats)",
    "kl_dual": "Dual KL, the critic's lower bound (nats)",
    "active_units": "Active units",
}
_WIDEST_LINEAR = 10  # the greatest value over the least
_DASHES = ("solid", "dash", "dot")


def curve_table(results: Sequence[Result]) -> pd.DataFrame:
    rows = [{"recipe": r.label, "seed": r.seed, **check} for r in results for check in r.curve]
    return pd.DataFrame(rows or None, columns=None if rows else ["recipe", "seed", "step"])


def curve_figure(checks: pd.DataFrame, name: str) -> go.Figure:
    figure, styles = go.Figure(), cycle(product(_DASHES, OKABE_ITO))
    for (label, own), (dash, colour) in zip(
        checks.groupby("recipe", sort=False), styles, strict=False
    ):
        line = own.groupby("step")[name].agg(["mean", "min", "max"]).dropna()
        if line.empty:
            continue
        title, steps = html.escape(str(label), quote=False), list(line.index)
        figure.add_scatter(
            x=[*steps, *steps[::-1]],
            y=[*line["min"], *line["max"][::-1]],
            mode="none",
            fill="toself",
            fillcolor=colour,
            opacity=0.18,
            hoverinfo="skip",
            legendgroup=title,
            showlegend=False,
        )
        figure.add_scatter(
            x=steps,
            y=line["mean"],
            mode="lines+markers",
            line=dict(color=colour, dash=dash),
            marker_size=4,
            name=title,
            legendgroup=title,
        )
    if checks[name].min() > 0 and checks[name].max() > _WIDEST_LINEAR * checks[name].min():
        figure.update_yaxes(type="log")
    return figure.update_layout(
        xaxis_title="Step", yaxis_title=CURVES[name], hovermode="x", legend_tracegroupgap=0
    )
