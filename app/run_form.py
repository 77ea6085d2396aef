"""The form that starts a training run."""

import os
import shlex
import subprocess
from typing import Any, get_args

import streamlit as st
import torch

from apovae.app.intake import read_upload, take_upload
from apovae.app.messages import plain, reporting_mistakes, without_flags
from apovae.app.run_actions import CHOSEN
from apovae.app.viewer import Document, viewer
from apovae_core.catalog import named_models
from apovae_core.runs import launch, shelf
from apovae_core.text.corpora import CORPORA
from apovae_core.training.hardware import choose_device, describe_device
from apovae_core.training.recipes import RECIPES, KlSchedule, KlShape, resolve_recipe
from apovae_core.training.request import LARGEST_SEED, SCRATCH, Request

_OWN, _PUBLIC = "Your text", "A public corpus"
_RECIPES = {
    "tree": "Ours. Rays grow from general to specific.",
    "apo-vae": "The paper's. It needs far longer, and its rays show no steady hierarchy.",
}
_MINUTES = (1, 2, 5, 10, 20, 30, 60, 120, 240, 480)
_WATCHED = {"hold_out": 200}  # enough for a curve
_STEPS_BETWEEN_SAVES = 200
_FEW_SENTENCES = 300


def offer_training() -> None:
    st.subheader("Train a model", anchor=False)
    text = _choose_text()
    source = text.upload.name if isinstance(text, Document) else text
    suggested = shelf.suggest_name(source) if source else ""
    typed = st.text_input(
        "Name", placeholder=suggested, max_chars=shelf.LONGEST_NAME, key=f"name/{suggested}"
    )
    recipe = st.radio("Recipe", RECIPES, captions=[_RECIPES[name] for name in RECIPES])
    minutes = st.select_slider("Time", _MINUTES, format_func=_duration)
    pressed = st.button("Train", type="primary", width="stretch", disabled=text is None)
    under_button = st.container()
    name, request = typed.strip() or suggested, _choose_request(recipe, minutes)
    under_button.caption(
        f"It will run on {describe_device(choose_device(request.device))}, and go on if you close "
        "this tab. Your sentences are saved with the model, where every user of this app sees them."
    )
    if pressed and text:
        with under_button, reporting_mistakes(), st.spinner("Starting…"):
            given = text.reading if isinstance(text, Document) else text
            st.session_state[CHOSEN] = launch.start(name, request, given, str(source)).name
    if text:
        st.caption("The same from a terminal:")
        st.code(_command(text, name, request), language=None, wrap_lines=True)


def _choose_text() -> Document | str | None:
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
        name = st.selectbox("Corpus", CORPORA, format_func=lambda name: CORPORA[name].title)
        host = CORPORA[name].files["train"].url.split("/")[2]
        st.caption(plain(f"{CORPORA[name].about} Pressing Train downloads it from {host}, once."))
        return name
    # Asked before the boxes are drawn, so that they can fold away once they have been used.
    upload, loaded = viewer().upload, viewer().document
    is_loaded = upload is not None and (loaded is None or loaded.upload is upload)
    with st.expander("Change the text" if is_loaded else "Choose a text", expanded=not is_loaded):
        take_upload(st.session_state.get("forgotten", 0))
        slot = st.container()
    if upload:
        with reporting_mistakes(), slot:
            read_upload(upload)
    if document := viewer().document:
        _describe(document)
    return document


def _describe(document: Document) -> None:
    reading = document.reading
    column = f", column **{plain(reading.column)}**" if reading.column else ""
    st.markdown(f"{len(reading.texts):,} sentences from **{plain(document.upload.name)}**{column}")
    st.caption(f"The first: {plain(reading.texts[0][:140])}")
    for note in reading.notes:
        st.info(plain(without_flags(note)))
    if len(reading.texts) < _FEW_SENTENCES:
        st.info("That is little to learn from. A few thousand sentences give a far better model.")


def _choose_request(recipe: str, minutes: int) -> Request:
    with st.expander("Advanced settings"):
        parent = st.selectbox(
            "Start from",
            [SCRATCH, *named_models()],
            index=None,
            placeholder="Whichever suits the text",
            help="English text starts from a shipped model, which already knows some grammar. "
            "Another latent size or curvature starts from scratch.",
        )
        settings = _choose_settings(recipe)
        left, right = st.columns(2)
        seed = left.number_input("Seed", 0, LARGEST_SEED)
        gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
        device = right.selectbox("Device", ["auto", "cpu", *gpus])
    return Request(
        recipe=recipe,
        settings=_WATCHED | settings,
        start_from=parent,
        minutes=minutes,
        save_every=_STEPS_BETWEEN_SAVES,
        seed=seed,
        device=device,
    )


def _choose_settings(recipe: str) -> dict[str, object]:
    """Only those that the user has filled in."""
    usual, chosen = resolve_recipe(recipe, {}), dict[str, Any]()
    columns = st.columns(2)

    def options(key: str) -> dict[str, Any]:
        shown = "Automatic" if key == "latent" and recipe == "tree" else str(getattr(usual, key))
        return dict(key=f"set/{key}", placeholder=shown, persist_state="session")

    def number(key: str, label: str, low: float, high: float, step: float, about: str) -> None:
        chosen[key] = columns[len(chosen) % 2].number_input(
            label, low, high, None, step, "%g" if low % 1 else None, help=about, **options(key)
        )

    def choice(key: str, label: str, values: tuple[str, ...], about: str) -> None:
        column = columns[len(chosen) % 2]
        chosen[key] = column.selectbox(label, values, None, help=about, **options(key))

    number("latent", "Latent size", 2, 1024, 1, "Dimensions of the space.")
    number("curvature", "Curvature", 0.0, 10.0, 0.1, "0 is flat space.")
    choice("prior", "Prior", ("shell", "normal"), "Any direction at the same depth, or a normal.")
    number("rate", "Learning rate", 1e-5, 1.0, 1e-3, "Adam's.")
    choice("kl_schedule", "KL schedule", get_args(KlSchedule), "β is fixed, rises once, or cycles.")
    number("beta", "β", 0.0, 1000.0, 0.1, "The weight of the KL term.")
    if (schedule := chosen["kl_schedule"] or usual.kl_schedule) != "constant":
        choice("kl_shape", "Rise", get_args(KlShape), "The curve by which β rises.")
        number("kl_rise", "Rising share", 0.01, 1.0, 0.05, "R: the share in which β rises.")
    if schedule == "cyclical":
        number("kl_cycles", "Cycles", 1, 1000, 1, "M: how often β rises.")
    return {key: value for key, value in chosen.items() if value is not None}


def _duration(minutes: int) -> str:
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h"


def _command(text: Document | str, name: str, request: Request) -> str:
    source = [text] if isinstance(text, str) else text.arguments
    words = ["apovae", "train", *source, f"--out={name}", *request.flags()]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
