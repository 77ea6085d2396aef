"""The tables under the disk: the rows that were found, and the point's relatives."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st
from torch import Tensor

from apovae.app.component import Data
from apovae.app.controls import Scene
from apovae.app.viewer import Sheet
from apovae_core.explore.finding import Mask, Relatives, best, likeness, with_words
from apovae_core.explore.rays import locate
from apovae_core.explore.tables import to_csv
from apovae_core.text.rows import Indices

WORDS, MEANING = "Words", "Meaning"
_MOST_LISTED = 1000
_MOST_BY_MEANING = 50
_MOST_RELATIVES = 10
_DECIMALS = {
    name: st.column_config.NumberColumn(format="%.2f", width=70)
    for name in ("depth", "x", "y", "distance", "likeness")
}


@dataclass(frozen=True, eq=False)
class Found:
    rows: Indices
    mask: Mask | None  # none: nothing was sought, and the rows are all that are shown


def find(scene: Scene, query: str, by: str) -> Found:
    """The rows that pass the filter, the lasso and the search."""
    sheet, query = scene.sheet, query.strip()
    among = scene.shown if sheet.lassoed is None else scene.shown & sheet.lassoed
    if query and by == MEANING:
        scores = likeness(sheet.atlas, locate(sheet.atlas.model, query))
        rows = best(scores, among, _MOST_BY_MEANING)
        return Found(rows, np.isin(np.arange(len(among)), rows))
    if query:
        among = among & with_words(sheet.atlas, query)
    return Found(np.flatnonzero(among), among if query or sheet.lassoed is not None else None)


def chosen_dot(sheet: Sheet) -> Data | None:
    """The row last ticked. With the time, so that ticking it again goes there again."""
    name, row, when = st.session_state.get("chosen_row", ("", 0, 0))
    if name != sheet.name:
        return None
    return dict(dot=row, depth=sheet.atlas.depths[row], angle=sheet.atlas.angles[row], when=when)


def show_found(sheet: Sheet, found: Found) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        listed = f" The first {_MOST_LISTED:,} are listed." * (len(found.rows) > _MOST_LISTED)
        hint = " Tick one to go to it." * sheet.has_depth
        st.caption(f"{len(found.rows):,} of {len(sheet.table):,} sentences.{listed}{hint}")
        if sheet.lassoed is not None:
            st.button("Clear the lasso", on_click=setattr, args=(sheet, "lassoed", None))
        st.download_button(
            "Download CSV",
            lambda: to_csv(sheet.table.iloc[found.rows]),
            "sentences.csv",
            "text/csv",
            on_click="ignore",
            disabled=not len(found.rows),
        )
    _show_rows(sheet, "found", sheet.table.iloc[found.rows[:_MOST_LISTED]])


def show_relatives(scene: Scene, z: Tensor | None) -> None:
    if z is None:
        st.caption("Put the point somewhere on the disk.")
        return
    sheet, relatives = scene.sheet, Relatives(scene.sheet.atlas, z, scene.shown)
    groups = {
        "ancestor": relatives.ancestors(_MOST_RELATIVES),
        "descendant": relatives.descendants(_MOST_RELATIVES),
        "neighbour": relatives.neighbours(_MOST_RELATIVES),
    }
    st.caption(
        "Ancestors are shallower and descendants deeper, in nearly the same direction; likeness is "
        "the cosine of two directions. Neighbours are the nearest by the model's own distance."
    )
    rows = np.concatenate(list(groups.values()))
    table = sheet.table.iloc[rows][["row", "text", "depth"]]
    table.insert(0, "relation", [name for name, found in groups.items() for _ in found])
    measures = {"likeness": relatives.likeness[rows], "distance": relatives.distances[rows]}
    _show_rows(sheet, "relatives", table.assign(**measures))


def _show_rows(sheet: Sheet, name: str, table: pd.DataFrame) -> None:
    key = f"rows/{sheet.name}/{name}/{hash(tuple(table.index))}"  # other rows, no selection

    def choose() -> None:
        for position in st.session_state[key].selection.rows:
            st.session_state.chosen_row = sheet.name, int(table.index[position]), time.time()

    mixed = dict.fromkeys(table.columns[table.dtypes == np.dtype(object)], "str")
    st.dataframe(
        table.astype(mixed),
        key=key,
        height=min(35 * len(table) + 38, 740),
        hide_index=True,
        column_config=_DECIMALS,
        on_select=choose if sheet.has_depth else "ignore",
        selection_mode="single-row",
    )
