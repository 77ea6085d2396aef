"""A picture for a paper: SVG, PDF or PNG, drawn by Matplotlib, which needs no browser."""

import io
import textwrap
import threading
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from apovae_core.figures.colouring import RAMP
from apovae_core.figures.picture import Picture

_FONTS = ("DejaVu Sans", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS")
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,  # a user's $ is a dollar
    "svg.fonttype": "none",  # text stays text, which an editor can change
    "svg.hashsalt": "apovae",
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_MOST_IN_LEGEND = 30
_FAINT, _INK = "#c9c9d0", "#22222a"
_style_lock = threading.Lock()  # Matplotlib's settings belong to the whole process


def printed(picture: Picture, file_format: str) -> bytes:
    fonts = [name for name in _FONTS if name in font_manager.get_font_names()]
    with _style_lock, matplotlib.rc_context(_STYLE | {"font.family": fonts}):
        figure = Figure(figsize=(6.4, 5.6))
        axes = figure.add_subplot()
        _draw_dots(axes, picture)
        if picture.view == "map":
            _draw_disk(axes, picture)
        else:
            axes.set(xlabel=picture.axis_titles[0], ylabel=picture.axis_titles[1])
        _draw_chain(axes, picture)
        _draw_legend(figure, axes, picture)
        content = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the box in its place says so
            figure.savefig(content, format=file_format, dpi=300, bbox_inches="tight")
    return content.getvalue()


def _wrapped(text: str, width: int, lines: int) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(printable, width, max_lines=lines, placeholder="…")


def _draw_dots(axes: Axes, picture: Picture) -> None:
    colours = np.array(picture.colouring.colours)[picture.codes]
    area = min(max(12_000 / len(picture.rows), 1), 24)
    axes.scatter(picture.places.real, picture.places.imag, area, colours, linewidths=0, zorder=2)


def _draw_disk(axes: Axes, picture: Picture) -> None:
    axes.set(aspect=1, xlim=(-1.1, 1.1), ylim=(-1.1, 1.1))
    axes.set_axis_off()
    axes.add_patch(Circle((0, 0), 1, fill=False, color=_INK, linewidth=0.7))
    for radius, label in picture.rings:
        axes.add_patch(Circle((0, 0), radius, fill=False, color=_FAINT, linewidth=0.5))
        axes.text(0, -radius, label, size=6, ha="center", va="center", bbox=_plate())
    for edge, name, place, tilt in picture.wedges:
        axes.plot([0, edge.real], [0, edge.imag], color=_FAINT, linewidth=0.4, zorder=1)
        text = _wrapped(name, 50, 1)
        axes.text(place.real, place.imag, text, rotation=tilt, ha="center", va="center", size=7)


def _draw_chain(axes: Axes, picture: Picture) -> None:
    """Numbers on the chain and the sentences beneath, where they cover no dots."""
    places = picture.pin_places
    axes.plot(places.real, places.imag, color=_INK, linewidth=1, zorder=4)
    badge = dict(boxstyle="circle,pad=0.25", facecolor=_INK, edgecolor="white", linewidth=0.5)
    for number, place in enumerate(places, 1):
        centred: dict[str, Any] = dict(ha="center", va="center", size=6, zorder=5)
        axes.text(place.real, place.imag, str(number), color="white", bbox=badge, **centred)
    lines = [_wrapped(f"{number}. {pin}", 95, 3) for number, pin in enumerate(picture.pins, 1)]
    lines += [note for note in picture.notes if " kept: " not in note]
    below = -0.01 if picture.view == "map" else -0.12
    axes.text(0.03, below, "\n".join(lines), transform=axes.transAxes, va="top", linespacing=1.5)


def _draw_legend(figure: Figure, axes: Axes, picture: Picture) -> None:
    colouring = picture.colouring
    title = _wrapped(colouring.title, 24, 2)
    if colouring.span:
        ramp = ScalarMappable(
            Normalize(*colouring.span), LinearSegmentedColormap.from_list("", RAMP)
        )
        figure.colorbar(ramp, ax=axes, label=title, shrink=0.4, aspect=18, pad=0.03)
        return
    present = np.unique(picture.codes)
    named = present[:_MOST_IN_LEGEND]
    handles = [Line2D([], [], linestyle="", marker="o", color=colouring.colours[i]) for i in named]
    labels = [_wrapped(colouring.labels[i], 28, 1) for i in named]
    if len(present) > len(named):
        handles.append(Line2D([], [], linestyle=""))
        labels.append(f"and {len(present) - len(named)} more")
    axes.legend(handles, labels, title=title, loc=(1.05, 0.05), frameon=False, fontsize=7)


def _plate() -> dict[str, Any]:
    return dict(boxstyle="round,pad=0.15", facecolor="white", edgecolor="none", alpha=0.85)
