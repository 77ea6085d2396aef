"""Upload or paste text, check how it was read, and put it on the map."""

from functools import partial

import streamlit as st

from apovae.app.intake import read_upload, show_reading, take_upload
from apovae.app.messages import plain, reporting_mistakes
from apovae.app.pickers import load_model, load_sheet, pick_model, prefer_general
from apovae.app.sitemap import page
from apovae.app.viewer import OWN, Document, viewer
from apovae_core.explore.coverage import POOR, coverage


def show_coverage(name: str, document: Document) -> None:
    model, texts = load_model(name).model, document.reading.texts
    with st.spinner("Checking the vocabulary…"):
        fit = viewer().holding("coverage", (model, document), partial(coverage, model, texts))
    shape = model._network.shape
    about = "about " * fit.estimated
    st.progress(fit.known, f"The model knows {about}**{fit.known:.1%}** of your words.")
    if fit.commonest_unknown:
        st.caption(
            f"Commonest unknown words: {plain(', '.join(w[:30] for w in fit.commonest_unknown))}"
        )
    if shape.description:
        st.caption(f"What it knows: {plain(shape.description)}")
    st.caption(f"Sentences cut at its limit of {shape.max_length} tokens: {about}{fit.cut:,}.")
    if fit.known < POOR:
        st.warning("This model will place your text poorly. One of its own takes about a minute.")
        st.page_link(page("train"), label="Train a model on this text →")


left, right = st.columns([2, 3], gap="large")
with left:
    st.subheader("Put your own text on the map", anchor=False)
    take_upload()
    if upload := viewer().upload:
        with reporting_mistakes():
            read_upload(upload)

if document := viewer().document:
    with right:
        show_reading(document)
    with left.container(border=True):
        prefer_general()
        name = pick_model()
        show_coverage(name, document)
        with st.container(horizontal=True):
            wanted = st.button("Show on the map", type="primary")
            st.button("Forget this text", type="tertiary", on_click=viewer().forget_text)
        if wanted:
            load_sheet(name, OWN)
            st.session_state.source = OWN
            st.switch_page(page("explore"))
else:
    right.info("A preview of the sentences will appear here, before anything is plotted.")
