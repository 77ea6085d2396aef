"""Choosing a model, and whose sentences are on its map."""

from typing import Literal

import streamlit as st

from apovae.app.access import offered_model, offered_models
from apovae.app.library import DEFAULT_MODEL, models_for, opening_map
from apovae.app.messages import showing_progress
from apovae.app.sitemap import page
from apovae.app.viewer import OWN, SAMPLES, TRAINED, Sheet, viewer
from apovae_core.catalog import GENERAL_MODEL, SENTENCES_FILE
from apovae_core.explore.atlas import Atlas, map_sentences
from apovae_core.explore.coverage import surprisal
from apovae_core.explore.opening import samples_of
from apovae_core.text.examples import Task
from apovae_core.text.reading import ReadOptions, read_file

_TASK_PAGES: dict[Task, str] = {"transfer": "transfer", "dialogue": "chat"}


def prefer_general() -> None:
    """For a viewer's own text, unless they have chosen a model."""
    if not viewer().chose_model:
        st.session_state.model = GENERAL_MODEL


def suit_model_to(typed: str) -> None:
    """Likewise for a typed sentence, unless its words are more at home in the default model."""
    state = st.session_state
    if not viewer().chose_model and typed and state.get("model") != GENERAL_MODEL:
        general, usual = (load_model(name).model for name in (GENERAL_MODEL, DEFAULT_MODEL))
        if surprisal(general, typed) < surprisal(usual, typed):
            state.model = GENERAL_MODEL
            st.toast(f"Now using **{GENERAL_MODEL}**, the model that knows these words better.")


def pick_model() -> str:
    viewer()
    names = list(offered_models())
    # Kept apart as well, because the widget's own value can be missing on arriving at a page.
    state = st.session_state
    wanted = state.model = state.last_model = state.get(
        "model", state.get("last_model", DEFAULT_MODEL)
    )
    if wanted not in names:  # from an old link; it stays listed, so that the page can say so
        names.append(wanted)
    return st.selectbox(
        "Model",
        names,
        key="model",
        on_change=viewer().keep_model,
        persist_state="session",
        label_visibility="collapsed",
        icon=":material/network_node:",
        width=160,
    )


def pick_task_model(
    task: Task, label_visibility: Literal["visible", "collapsed"] = "visible"
) -> str:
    names, key = list(models_for(task)), f"model/{task}"
    if st.session_state.get(key) not in names:
        st.session_state[key] = names[0]
    return st.selectbox(
        "Model",
        names,
        key=key,
        persist_state="session",
        label_visibility=label_visibility,
        icon=":material/network_node:",
        width=170,
    )


def pick_source(model: str) -> str:
    """A model opens on the sentences that it was trained on, if it has kept them."""
    trained = model in (models := offered_models()) and (models[model] / SENTENCES_FILE).exists()
    sources = [*[TRAINED] * trained, SAMPLES, *[OWN] * (viewer().document is not None)]
    state = st.session_state
    changed, state.sourced_model = state.get("sourced_model") != model, model
    if state.get("source") not in sources or (changed and state.source != OWN):
        state.source = sources[0]
    if len(sources) == 1:
        return SAMPLES
    chosen = st.segmented_control(
        "Sentences",
        sources,
        key="source",
        required=True,
        persist_state="session",
        label_visibility="collapsed",
    )
    return chosen or SAMPLES


def open_model(name: str) -> None:
    viewer().keep_model()
    st.session_state.update(model=name, source=None)
    for task, home in _TASK_PAGES.items():
        if name in models_for(task):
            st.session_state[f"model/{task}"] = name
            st.switch_page(page(home))
    st.switch_page(page("explore"))


def load_model(name: str) -> Atlas:
    with st.spinner("Loading the model…"):
        return opening_map(offered_model(name))


def load_sheet(model: str, source: str) -> Sheet:
    opening, sheets = load_model(model), viewer().sheets
    document = viewer().document if source == OWN else None
    text_id = document.id if document else f"trained/{model}" if source == TRAINED else "samples"
    name = f"{model}/{text_id}"
    if (
        source in sheets
        and sheets[source].name == name
        and sheets[source].atlas.model is opening.model
    ):
        return sheets[source]
    sheets.pop(source, None)  # first, since a large map and its successor may not both fit
    if source == SAMPLES:
        caption = f"{len(opening):,} samples: the model wrote these sentences itself."
        sheets[source] = Sheet(name, text_id, caption, opening, samples_of(opening))
        return sheets[source]
    with showing_progress() as progress:
        progress("Reading", 0)
        kept = opening.model._folder / SENTENCES_FILE
        reading = document.reading if document else read_file(kept, ReadOptions(column="text"))
        atlas = map_sentences(opening.model, reading.texts, progress)
    origin = document.upload.name if document else "the model's training text"
    sheets[source] = Sheet(
        name, text_id, f"{len(atlas):,} sentences from {origin}.", atlas, reading
    )
    return sheets[source]
