"""Choosing what a model is to do, and checking a text against that."""

from collections import Counter
from dataclasses import replace
from functools import partial

import streamlit as st

from apovae.app.messages import plain, reporting_mistakes
from apovae.app.text_choice import choose_text
from apovae.app.viewer import Document, viewer
from apovae_core.errors import UserError
from apovae_core.sources import examples_of
from apovae_core.text.examples import Task
from apovae_core.text.reading import Reading
from apovae_core.text.reading.table import Table
from apovae_core.training.material import require_styles

_TITLES: dict[Task, str] = {"text": "Sentences", "transfer": "Transfer", "dialogue": "Dialogue"}
_NEEDS = {
    "transfer": "It learns to rewrite toward a label, from a table of sentences with their labels.",
    "dialogue": "It learns to reply. Put a turn on each line, and a blank line between dialogues. "
    "Tables and chat logs in JSON work too.",
}


def choose_task_and_text(button: str) -> tuple[Task, Document | str | None]:
    """The text is the viewer's, or a corpus's name; none until there is one that suits the task."""
    task = _choose_task()
    text = choose_text(button, task)
    return task, _suited_to(task, text) if isinstance(text, Document) else text


def _choose_task() -> Task:
    task = st.segmented_control(
        "Task",
        _TITLES,
        format_func=_TITLES.__getitem__,
        default="text",
        required=True,
        key="task",
        persist_state="session",
        label_visibility="collapsed",
        width="stretch",
    )
    if task in _NEEDS:
        st.caption(_NEEDS[task])
    return task or "text"


def _suited_to(task: Task, document: Document) -> Document | None:
    """With its label column chosen. None, after a message, if the task cannot use it."""
    if task == "text":
        return document
    with reporting_mistakes():
        labelled = _with_labels(document) if task == "transfer" else document
        made_of = task, document, labelled.reading.label_column
        summary = viewer().holding("summary", made_of, partial(_summary, task, labelled.reading))
        st.caption(plain(summary))
        return labelled
    return None


def _with_labels(document: Document) -> Document:
    table = Table(document.reading.columns)
    if not table.names:
        raise UserError("Transfer needs a table with a column of labels, and this is plain text.")
    fewest = min(table.names, key=lambda name: table.cells[name].nunique())
    usual = table.names.index(table.find("label") or fewest)
    column = st.selectbox("Labels", table.names, usual, key=f"labels/{document.id}")
    reading = replace(document.reading, label_column=column)
    return replace(
        document, reading=reading, arguments=[*document.arguments, f"--label-column={column}"]
    )


def _summary(task: Task, reading: Reading) -> str:
    examples = examples_of(reading, task)
    if task == "dialogue":
        return f"{len(examples.dialogues()):,} dialogues, with {len(examples):,} turns in all."
    require_styles(examples.label_names)
    counts = Counter(given.label for given in examples.givens)
    return ", ".join(f"{count:,} {label}" for label, count in counts.most_common()) + "."
