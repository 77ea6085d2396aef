"""The same sentences in other projections, each with a measure of what it keeps."""

from concurrent.futures import BrokenExecutor

import numpy as np
import streamlit as st

from apovae.app.controls import choose_scene, offer_export
from apovae.app.pickers import load_sheet, pick_model, pick_source
from apovae.app.projector import embedding, forget_embeddings, wait_for
from apovae_core.errors import UserError
from apovae_core.explore.projections import VIEW_TITLES, ViewName
from apovae_core.figures.interactive import TOOLBAR, plotly_figure
from apovae_core.figures.picture import cloud_of

ABOUT: dict[ViewName, str] = {
    "map": "The radius is true. The angle comes from a clustering of directions.",
    "umap": "UMAP on the model's own distances, which in a ball are hyperbolic.",
    "pca": "The two principal components; in a ball, of the root's tangent space.",
    "tsne": "t-SNE on the model's own distances, which in a ball are hyperbolic.",
    "depth": "How far from the root a sentence lies, against how long it is.",
}

bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    model = pick_model()
    source = pick_source(model)
    view = (
        st.segmented_control(
            "View",
            list(VIEW_TITLES),
            default="map",
            required=True,
            format_func=VIEW_TITLES.__getitem__,
            key="view",
            bind="query-params",
            label_visibility="collapsed",
        )
        or "map"
    )
    st.space("stretch")
sheet = load_sheet(model, source)
with bar:
    scene = choose_scene(sheet)
st.query_params.update(model=model, pin=scene.pins)
if not scene.shown.any():
    raise UserError("The filter hides every sentence. Widen it under Display.")

embedded = None
cloud = cloud_of(sheet.atlas, np.flatnonzero(scene.shown), scene.pins)
if (view == "umap" or view == "tsne") and cloud.can_embed:
    job = embedding(view, cloud.distances)
    if not job.done():
        slow = " Its first use also compiles it, which can take a minute." * (view == "umap")
        st.info(
            f"{VIEW_TITLES[view]} is running.{slow} You can use other pages meanwhile.",
            icon="spinner",
        )
        wait_for(job)
        st.stop()
    try:
        embedded = job.result()
    except BrokenExecutor as error:
        forget_embeddings()
        raise UserError(
            "The projection's process was ended, perhaps for lack of memory."
        ) from error

with st.spinner("Drawing…"):
    picture = scene.picture(view, embedded)
with bar:
    offer_export(lambda: picture)
st.caption(f"{ABOUT[picture.view]} {' '.join(picture.notes)}")
figure = plotly_figure(picture).update_annotations(visible=False, selector={"name": "notes"})
st.plotly_chart(figure.update_layout(template="streamlit"), config=TOOLBAR | {"scrollZoom": True})
