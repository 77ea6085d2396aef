"""Draws the papers' pictures from trained models. docs/results.md has the commands.

`latents` is figures 3, A3 and A4, `labels` the annealing appendix's figure 9, and `chain` table A1.
"""

import random
from pathlib import Path

import numpy as np
import torch
import typer
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from sklearn.manifold import TSNE

import apovae_core
from apovae_core.evaluation.probe import features
from apovae_core.explore.atlas import map_sentences
from apovae_core.explore.correlation import spearman
from apovae_core.figures.colouring import RAMP, colour_by
from apovae_core.model.model import tokenised
from apovae_core.progress import silent

SENTENCES, EMBEDDED = 5000, 2000
# Written for this script in the Treebank's manner, each more specific than the last.
CHAIN = [
    "the airline cut fares",
    "the airline cut fares on most domestic routes",
    "the troubled airline cut fares on most domestic routes to win back business travelers",
    "the troubled airline said it cut fares by N N on most domestic routes to win back business "
    "travelers after a long strike by its pilots",
]
commands = typer.Typer(help=__doc__, add_completion=False)


@commands.command()
def latents(out: Path, panels: list[str]) -> None:
    """Each panel is TITLE=MODEL=FILE: its map, and under that depth against length."""
    figure = Figure(figsize=(3.1 * len(panels), 6), layout="constrained")
    ramp = LinearSegmentedColormap.from_list("", RAMP)
    for panel, (top, bottom) in zip(
        panels, figure.subplots(2, len(panels), squeeze=False).T, strict=True
    ):
        title, name, file = panel.split("=")
        model, texts = apovae_core.load(name), list(apovae_core.read(file)["text"])
        atlas = map_sentences(model, random.Random(0).sample(texts, min(len(texts), SENTENCES)))
        colours = ramp(atlas.lengths / np.quantile(atlas.lengths, 0.95))
        top.scatter(atlas.places.real, atlas.places.imag, 3, colours, linewidths=0)
        top.add_patch(Circle((0, 0), 1, fill=False, linewidth=0.5))
        _bare(top, title)
        bottom.scatter(atlas.lengths, atlas.depths, 3, colours, linewidths=0)
        bottom.set(xlabel="Length, in tokens", ylabel="Depth", ylim=(0, None))
        agreement = spearman(atlas.lengths.tolist(), atlas.depths.tolist())
        bottom.set_title(f"Spearman {agreement:+.2f}", size=10)
        bottom.spines[["top", "right"]].set_visible(False)
        print(f"{title}: {agreement:+.2f} on {len(atlas):,} sentences")
    figure.savefig(out, dpi=110)


@commands.command()
def labels(out: Path, file: Path, panels: list[str]) -> None:
    """Each panel is TITLE=MODEL: a t-SNE of the file's points, coloured by its `label` column."""
    rows = apovae_core.read(file)
    rows = rows.sample(min(len(rows), EMBEDDED), random_state=0)
    colouring = colour_by(rows["label"])
    colours = np.array(colouring.colours)[colouring.codes]
    figure = Figure(figsize=(3.1 * len(panels), 3.3), layout="constrained")
    for panel, axes in zip(panels, figure.subplots(1, len(panels), squeeze=False)[0], strict=True):
        title, name = panel.split("=")
        points = features(apovae_core.load(name), list(rows["text"]), silent)
        axes.scatter(*TSNE(random_state=0).fit_transform(points).T, 4, colours, linewidths=0)
        _bare(axes, title)
    figure.savefig(out, dpi=110)


@commands.command()
def chain(name: str) -> None:
    """What the model writes at a random point of each posterior of a chain, as Markdown."""
    model = apovae_core.load(name)
    ids = tokenised(model._network, CHAIN).padded(np.arange(len(CHAIN)))
    torch.manual_seed(0)
    posteriors = model._network.encode(torch.from_numpy(ids)).distribution
    depths, written = model.depth(posteriors.centre), model.decode(posteriors.sample())
    for given, depth, text in zip(CHAIN, depths, written, strict=True):
        print(f"| {given} | {depth:.2f} | `{text}` |")


def _bare(axes: Axes, title: str) -> None:
    axes.set_title(title, size=11)
    axes.set_box_aspect(1)
    axes.set_axis_off()


if __name__ == "__main__":
    commands()
