"""Telling the user: of a mistake, or of progress."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from apovae_core.errors import UserError
from apovae_core.progress import Progress


def without_flags(message: str) -> str:
    """The reader's messages name a command's options, for which a page has widgets."""
    return re.sub(r" \((name it with )?--[^)]*\)", "", message)


def plain(text: str) -> str:
    """For Streamlit's Markdown, so that it shows as written: no link, picture, emoji or formula."""
    # Links and shortcodes are found after escapes are read, so a word joiner breaks them up too.
    unlinked = re.sub(r"[:@]|(?<=www)\.|-(?=[->])|<(?=[-=])|[>~](?==)", "\\g<0>\u2060", text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(unlinked.split()))


def warn_of_unknown(words: list[str]) -> None:
    if words:
        st.warning(plain(f"Words that this model does not know: {', '.join(words)}."))


@contextmanager
def reporting_mistakes(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except UserError as error:
        st.error(plain(prefix + without_flags(str(error))))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    slot = st.empty()

    def show(task: str, done: float) -> None:
        slot.progress(done, f"{task}…")

    try:
        yield show
    finally:
        slot.empty()
