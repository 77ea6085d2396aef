"""Drag a point on the disk, and read its sentence."""

from functools import partial

import streamlit as st

from apovae.app.controls import choose_scene, offer_export
from apovae.app.explorer import current_point, place_sentence, show_explorer
from apovae.app.messages import reporting_mistakes
from apovae.app.pickers import load_sheet, pick_model, pick_source, suit_model_to
from apovae.app.rows import MEANING, WORDS, chosen_dot, find, show_found, show_relatives
from apovae.app.sphere import show_sphere

bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    suit_model_to(st.session_state.get("sentence", ""))
    model = pick_model()
    source = pick_source(model)
    sentence = st.text_input(
        "Type a sentence",
        key="sentence",
        placeholder="Type a sentence to place it",
        icon=":material/edit:",
        persist_state="session",
        label_visibility="collapsed",
    )
    query = st.text_input(
        "Search",
        key="query",
        placeholder="Search",
        icon=":material/search:",
        persist_state="session",
        label_visibility="collapsed",
        width=190,
    )
    by = st.segmented_control(
        "Search by",
        [WORDS, MEANING],
        default=WORDS,
        required=True,
        key="by",
        persist_state="session",
        label_visibility="collapsed",
    )

# In one container, so that a message above the disk does not mount it anew.
with st.container():
    sheet = load_sheet(model, source)
    with bar:
        scene = choose_scene(sheet)
        offer_export(partial(scene.picture, "map") if scene.shown.any() else None)
    typed, found = None, find(scene, "", WORDS)
    with reporting_mistakes():
        typed = place_sentence(sheet.atlas, sentence) if sentence else None
    with reporting_mistakes():
        found = find(scene, query, by or WORDS)

if not sheet.has_depth:
    show_sphere(scene, sentence if typed else "", found.mask)
    show_found(sheet, found)
    st.stop()

disk = st.container()
with st.container(key="tables"):
    listing, relatives = st.tabs(["Sentences", "Relatives of the point"], on_change="rerun")
with disk:
    show_explorer(scene, typed, found.mask, chosen_dot(sheet), bool(relatives.open))
with listing:
    show_found(sheet, found)
if relatives.open:
    with relatives:
        show_relatives(scene, current_point(sheet.atlas))
