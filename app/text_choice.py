"""Choosing the text to train on: the viewer's own, or a public corpus."""

import os
import shlex
import subprocess

import streamlit as st

from apovae.app.intake import read_upload, take_upload
from apovae.app.messages import plain, reporting_mistakes, without_flags
from apovae.app.viewer import Document, viewer
from apovae_core.text.corpora import CORPORA
from apovae_core.text.examples import Task, rows_of
from apovae_core.text.reading import Reading

_OWN, _PUBLIC = "Your text", "A public corpus"
_FEW_SENTENCES = 300


def given_text(text: Document | str) -> tuple[Reading | str, str]:
    """As a run takes it, and what to call it."""
    return (text, text) if isinstance(text, str) else (text.reading, text.upload.name)


def command_line(command: str, text: Document | str, options: list[str]) -> str:
    words = ["apovae", command, *([text] if isinstance(text, str) else text.arguments), *options]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def choose_text(button: str, task: Task = "text") -> Document | str | None:
    corpora = [name for name, corpus in CORPORA.items() if task in corpus.tasks]
    if not corpora:
        return choose_own_text(task)
    kind = st.segmented_control(
        "Train on",
        [_OWN, _PUBLIC],
        default=_OWN,
        required=True,
        key="train_on",
        persist_state="session",
        label_visibility="collapsed",
        width="stretch",
    )
    if kind == _PUBLIC:
        name = st.selectbox("Corpus", corpora, format_func=lambda name: CORPORA[name].title)
        host = CORPORA[name].files["train"].url.split("/")[2]
        st.caption(
            plain(f"{CORPORA[name].about} Pressing {button} downloads it from {host}, once.")
        )
        return name
    document = choose_own_text(task)
    if document and task == "text" and len(document.reading.texts) < _FEW_SENTENCES:
        st.info("That is little to learn from. A few thousand sentences give a far better model.")
    return document


def choose_own_text(task: Task = "text") -> Document | None:
    # Asked before the boxes are drawn, so that they can fold away once they have been used.
    upload, loaded = viewer().upload, viewer().document
    is_loaded = upload is not None and (loaded is None or loaded.upload is upload)
    with st.expander("Change the text" if is_loaded else "Choose a text", expanded=not is_loaded):
        take_upload()
        slot = st.container()
    if upload:
        with reporting_mistakes(), slot:
            read_upload(upload)
    if document := viewer().document:
        _describe(document, task)
    return document


def _describe(document: Document, task: Task) -> None:
    reading = document.reading
    column = f", column **{plain(reading.column)}**" if reading.column else ""
    st.markdown(
        f"{len(reading.texts):,} {rows_of(task)} from **{plain(document.upload.name)}**{column}"
    )
    st.caption(f"The first: {plain(reading.texts[0][:140])}")
    for note in reading.notes_for(task):
        st.info(plain(without_flags(note)))
