"""The Transfer page's disk, and its rewriting of a whole file."""

import html
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from apovae.app.component import PLAIN, describe_colours, describe_disk, mount
from apovae.app.explorer import place_sentence
from apovae.app.library import publish
from apovae.app.messages import showing_progress
from apovae.app.text_choice import choose_own_text
from apovae.app.viewer import viewer
from apovae_core.explore.atlas import Atlas
from apovae_core.explore.disk import Disk
from apovae_core.explore.opening import samples_of
from apovae_core.explore.rewrites import Piece, marked, rewritten, toward
from apovae_core.explore.tables import to_csv
from apovae_core.figures.colouring import colour_by
from apovae_core.sources import beside

_KEY = "rewriter"
_LISTED = 200


def show_rewriter(
    opening: Atlas,
    sentence: str,
    label: str,
    strength: float | None,
    on_pick: Callable[[int], None],
) -> None:
    model, typed = opening.model, place_sentence(opening, sentence)
    told = partial(replace, opening, model=toward(model, label, strength))
    atlas = viewer().holding(_KEY, (opening, label, strength), told)
    colouring = colour_by(samples_of(opening).columns["label"])
    deepest = max(opening.depths.max(), float(model.depth(model.encode([sentence]))[0]))
    data = {
        "name": publish(opening),
        "map": publish(atlas),
        "disk": describe_disk(Disk.holding(model, deepest)),
        **describe_colours(colouring, np.full(len(atlas), PLAIN)),
        "typed": typed,
        "label": label,
    }
    # The disk counts from 1 here, since Streamlit takes a 0 for no event.
    mount(_KEY, data, {"pick": lambda: on_pick(st.session_state[_KEY]["pick"] - 1)}, "rail")


def offer_file(opening: Atlas, label: str, strength: float | None) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        document = choose_own_text()
        pressed = st.button("Rewrite the text", type="primary", disabled=document is None)
    if document is None:
        return
    texts, wanted = document.reading.texts, (opening, document, label, strength)
    if not (pressed or viewer().holds("rewritten", wanted)):
        return
    with right:
        with showing_progress() as progress:
            told = toward(opening.model, label, strength)
            outputs = viewer().holding(
                "rewritten", wanted, partial(rewritten, told, texts, progress)
            )
        table = beside({"text": texts, "output": outputs}, document.reading.columns)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                "Download CSV",
                partial(to_csv, table),
                "rewritten.csv",
                "text/csv",
                on_click="ignore",
            )
            st.caption(f"The first {_LISTED} of {len(texts):,}." * (len(texts) > _LISTED))
        rows = (marked(*pair) for pair in zip(texts[:_LISTED], outputs, strict=False))
        cells = (f"<tr>{_cell(old, 'del')}{_cell(new, 'ins')}</tr>" for old, new in rows)
        st.html(f'<table class="rewrites">{"".join(cells)}</table>')


def _cell(pieces: list[Piece], tag: str) -> str:
    escaped = ((html.escape(text), changed) for text, changed in pieces)
    words = (f"<{tag}>{text}</{tag}>" if changed else text for text, changed in escaped)
    return f'<td dir="auto">{"".join(words)}</td>'
