"""Choosing a model, and whose sentences are on its map."""

import streamlit as st

from apovae.app.library import DEFAULT_MODEL, opening_map
from apovae.app.messages import showing_progress
from apovae.app.viewer import Sheet, viewer
from apovae_core.catalog import named_models
from apovae_core.explore.atlas import Atlas, map_sentences
from apovae_core.sources import listed

SAMPLES, OWN = "Samples", "Your text"


def pick_model() -> str:
    viewer()
    names = list(named_models())
    wanted = st.session_state.setdefault("model", DEFAULT_MODEL)
    if wanted not in names:  # from an old link; it stays listed, so that the page can say so
        names.append(wanted)
    return st.selectbox(
        "Model",
        names,
        key="model",
        persist_state="session",
        label_visibility="collapsed",
        icon=":material/network_node:",
        width=160,
    )


def pick_source() -> str:
    if viewer().document is None:
        return SAMPLES
    st.session_state.setdefault("source", SAMPLES)
    chosen = st.segmented_control(
        "Sentences",
        [SAMPLES, OWN],
        key="source",
        required=True,
        persist_state="session",
        label_visibility="collapsed",
    )
    return chosen or SAMPLES


def load_model(name: str) -> Atlas:
    with st.spinner("Loading the model…"):
        return opening_map(name)


def load_sheet(model: str, source: str) -> Sheet:
    opening, sheets = load_model(model), viewer().sheets
    document = viewer().document if source == OWN else None
    text_id = document.id if document else "samples"
    name = f"{model}/{text_id}"
    if (
        source in sheets
        and sheets[source].name == name
        and sheets[source].atlas.model is opening.model
    ):
        return sheets[source]
    sheets.pop(source, None)  # first, since a large map and its successor may not both fit
    if document:
        with showing_progress() as progress:
            atlas = map_sentences(opening.model, document.reading.texts, progress)
        caption = f"{len(atlas):,} sentences from {document.upload.name}."
        sheets[source] = Sheet(name, text_id, caption, atlas, document.reading)
    else:
        caption = f"{len(opening):,} samples: the model wrote these sentences itself."
        sheets[source] = Sheet(name, text_id, caption, opening, listed(opening.texts))
    return sheets[source]
