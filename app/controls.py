"""The controls that Explore and Views share: colour, filter, topic names, pins and export."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from apovae.app.messages import plain, reporting_mistakes
from apovae.app.viewer import Sheet
from apovae_core.explore.finding import Mask
from apovae_core.explore.layout import Floats
from apovae_core.explore.projections import ViewName
from apovae_core.explore.rays import locate
from apovae_core.figures.colouring import Colouring, as_labels, quantities
from apovae_core.figures.export import render
from apovae_core.figures.picture import MOST_PINS, Picture, compose

_MOST_CHOICES = 2000
_FILES = {
    "svg": ("SVG", "image/svg+xml"),
    "pdf": ("PDF", "application/pdf"),
    "png": ("PNG", "image/png"),
    "html": ("Offline page", "text/html"),
}


@dataclass(frozen=True, eq=False)
class Scene:
    sheet: Sheet
    colouring: Colouring
    shown: Mask
    pins: list[str]

    def picture(self, view: ViewName, embedded: Floats | None = None) -> Picture:
        atlas, rows = self.sheet.named_atlas, np.flatnonzero(self.shown)
        return compose(view, atlas, rows, self.colouring, self.pins, embedded)


def choose_scene(sheet: Sheet) -> Scene:
    """Widgets' keys name the text, since another text has other columns."""
    columns = [name for name in sheet.table if name not in ("text", "x", "y", "row")]
    with st.popover("Display", icon=":material/palette:"):
        colour = st.selectbox(
            "Colour by", columns, key=f"colour/{sheet.text_id}", persist_state="session"
        )
        shown = _filter(sheet, columns)
        _rename_topics(sheet)
    with st.popover("Pins", icon=":material/timeline:"):
        pins = _pins(sheet)
    return Scene(sheet, sheet.colouring(colour), shown, pins)


def offer_export(picture: Callable[[], Picture] | None) -> None:
    with st.popover("Export", icon=":material/download:", disabled=picture is None):
        if picture is None:
            return
        st.caption("The whole figure, with its colours, filter and pins.")
        for extension, (label, mime) in _FILES.items():
            content = partial(_exported, picture, extension)
            st.download_button(
                label, content, f"apovae.{extension}", mime, on_click="ignore", width="stretch"
            )
        st.caption(
            "The offline page has hover and precomputed rays. It takes some seconds to make."
        )


def _exported(picture: Callable[[], Picture], extension: str) -> bytes:
    return render(picture(), extension)


def _filter(sheet: Sheet, columns: list[str]) -> Mask:
    shown = np.ones(len(sheet.table), bool)
    chosen = st.multiselect(
        "Filter by", columns, key=f"filter/{sheet.text_id}", persist_state="session"
    )
    for column in chosen:
        scope = sheet.name if column in ("length", "depth", "topic") else sheet.text_id
        shown &= _passes(sheet.table[column], f"filter/{scope}/{column}").to_numpy()
    return shown


def _passes(values: pd.Series, key: str) -> pd.Series:
    label, numbers = plain(str(values.name)), quantities(values)
    if numbers is None or numbers.abs().max() >= 2**53:  # past what a slider can hold
        labels = as_labels(values)
        choices = labels.value_counts().index[:_MOST_CHOICES]
        kept = st.multiselect(
            label,
            choices,
            format_func=lambda choice: choice or "(blank)",
            key=key,
            placeholder="All",
            persist_state="session",
        )
        return labels.isin(kept) | (not kept)
    kind = int if (numbers.dropna() % 1 == 0).all() else float
    whole = kind(numbers.min()), kind(numbers.max())
    step = 1 if kind is int else (whole[1] - whole[0]) / 100
    low, high = st.slider(
        label,
        *whole,
        whole,
        step,
        "%.4g" if kind is float else None,
        key=key,
        persist_state="session",
    )
    return numbers.between(low, high) | ((low, high) == whole)


def _rename_topics(sheet: Sheet) -> None:
    levels = sheet.named_atlas.topics
    topics = [(level, number) for level, found in enumerate(levels) for number in range(len(found))]
    level, number = st.selectbox(
        "Rename a topic",
        topics,
        format_func=lambda at: "· " * at[0] + sheet.atlas.topics[at[0]][at[1]].name,
        key=f"topic/{sheet.name}",
        help="Dotted topics are the finer ones that appear on zooming.",
    )
    key = f"name/{sheet.name}/{level}/{number}"
    st.text_input(
        "Its name",
        levels[level][number].name,
        max_chars=60,
        key=key,
        on_change=lambda: sheet.rename(level, number, st.session_state[key]),
    )


def _pins(sheet: Sheet) -> list[str]:
    typed = st.text_area(
        f"Sentences to join as a labelled chain, one a line, up to {MOST_PINS}",
        key="pins",
        placeholder="There is a dog.\nA dog is running.\nA wet dog is running along the beach.",
        persist_state="session",
        height=180,
        width=420,
    )
    lines, pins = [line.strip() for line in typed.splitlines() if line.strip()], []
    for line in lines[:MOST_PINS]:
        with reporting_mistakes(f"Left out “{line[:30]}…”. "):
            locate(sheet.atlas.model, line)
            pins.append(line)
    if len(lines) > MOST_PINS:
        st.warning(f"Only the first {MOST_PINS} are drawn.")
    return pins
