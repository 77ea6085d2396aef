"""The tables under the disk: the rows that were found, and the point's relatives."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st
from torch import Tensor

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


def chosen_row(sheet: Sheet) -> int | None:
    name, row = st.session_state.get("chosen_row", ("", None))
    return row if name == sheet.name else None


def show_found(sheet: Sheet, found: Found) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        listed = f" The first {_MOST_LISTED:,} are listed." * (len(found.rows) > _MOST_LISTED)
        st.caption(
            f"{len(found.rows):,} of {len(sheet.table):,} sentences.{listed} Tick one to go to it."
        )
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
    groups = [
        ("Ancestors", "Shallower, in nearly the same direction.", relatives.ancestors),
        (
            "Nearest neighbours",
            f"By distance in the {sheet.atlas.model.space}.".replace("the flat", "flat space"),
            relatives.neighbours,
        ),
        ("Descendants", "Deeper, in nearly the same direction.", relatives.descendants),
    ]
    for column, (title, about, search) in zip(st.columns(3), groups, strict=True):
        rows = search(_MOST_RELATIVES)
        table = sheet.table.iloc[rows][["depth", "text"]].assign(distance=relatives.distances[rows])
        with column:
            st.markdown(f"**{title}** :gray[{about}]")
            if len(rows):
                _show_rows(sheet, title, table)
            else:
                st.caption("None among these sentences.")


def _show_rows(sheet: Sheet, name: str, table: pd.DataFrame) -> None:
    key = f"rows/{sheet.name}/{name}/{hash(tuple(table.index))}"  # other rows, no selection

    def choose() -> None:
        for position in st.session_state[key].selection.rows:
            st.session_state.chosen_row = sheet.name, int(table.index[position])

    mixed = dict.fromkeys(table.columns[table.dtypes == np.dtype(object)], "str")
    st.dataframe(
        table.astype(mixed),
        key=key,
        hide_index=True,
        column_config=_DECIMALS,
        on_select=choose,
        selection_mode="single-row",
    )
