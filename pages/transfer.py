"""Rewrite a sentence, or a file, toward a label."""

import streamlit as st

from apovae.app.messages import plain, reporting_mistakes
from apovae.app.pickers import load_model, pick_task_model
from apovae.app.rewriter import offer_file, show_rewriter
from apovae_core.catalog import TRANSFER_MODEL

EXAMPLE = "The pizza was cold and the waiter was rude."
MOST_BUTTONS = 5

bar = st.container(horizontal=True, vertical_alignment="bottom")
with bar:
    name = pick_task_model("transfer")
with st.container():
    opening = load_model(name)
labels, shape = opening.model.labels, opening.model._network.shape
sentence_key, label_key = f"rewrite/{name}", f"label/{name}"


def take_dot(dot: int) -> None:
    """Toward another label than the dot's own."""
    own = opening.labels[dot]
    st.session_state[sentence_key] = opening.texts[dot]
    if st.session_state[label_key] == own:
        st.session_state[label_key] = labels[labels.index(own) - 1]


first = min(range(len(opening)), key=lambda dot: opening.labels[dot] == labels[-1])
st.session_state.setdefault(
    sentence_key, EXAMPLE if name == TRANSFER_MODEL else opening.texts[first]
)
st.session_state.setdefault(label_key, labels[-1])
with bar:
    sentence = st.text_input("Sentence", key=sentence_key, persist_state="session")
    if len(labels) > MOST_BUTTONS:
        st.selectbox("Rewrite as", labels, key=label_key, persist_state="session", width=200)
    else:
        st.segmented_control(
            "Rewrite as",
            labels,
            format_func=plain,
            key=label_key,
            required=True,
            persist_state="session",
        )
    label, strength = st.session_state[label_key], None
    if shape.steers_by_label:
        strength = st.slider(
            "Strength",
            0.0,
            max(8.0, shape.strength),
            shape.strength,
            0.5,
            "%.1f",
            key=f"strength/{name}",
            persist_state="session",
            help="More reaches the label more often, and keeps less of the sentence.",
            width=200,
        )
with reporting_mistakes():
    show_rewriter(opening, sentence, label, strength, take_dot)
st.subheader("Rewrite a whole text", anchor=False)
offer_file(opening, label, strength)
