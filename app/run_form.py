"""The form that starts a training run."""

from dataclasses import replace
from typing import Any, get_args

import streamlit as st
import torch

from apovae.app.access import (
    as_argument,
    ask_for_password,
    may_train,
    offered_models,
    who_sees_runs,
    workspace,
)
from apovae.app.messages import reporting_mistakes
from apovae.app.run_actions import CHOSEN
from apovae.app.task_choice import choose_task_and_text
from apovae.app.text_choice import command_line, given_text
from apovae.app.viewer import Document
from apovae_core.runs import launch, shelf
from apovae_core.runs.folder import RunFolder
from apovae_core.training.hardware import choose_device, describe_device
from apovae_core.training.named_recipes import RECIPES
from apovae_core.training.recipes import KlSchedule, KlShape, resolve_recipe
from apovae_core.training.request import LARGEST_SEED, SCRATCH, Request

_MINUTES = (1, 2, 5, 10, 20, 30, 60, 120, 240, 480)
_WATCHED = {"hold_out": 200}  # enough for a curve
_STEPS_BETWEEN_SAVES = 200


def offer_training() -> None:
    st.subheader("Train a model", anchor=False)
    if not may_train():
        ask_for_password()
        return
    task, text = choose_task_and_text("Train")
    source = given_text(text)[1] if text else None
    suggested = shelf.suggest_name(workspace().models, source) if source else ""
    typed = st.text_input(
        "Name", placeholder=suggested, max_chars=shelf.LONGEST_NAME, key=f"name/{suggested}"
    )
    recipe = st.selectbox("Recipe", [name for name in RECIPES if RECIPES[name].task == task])
    slow = " It needs far longer than tree, and is not taught rays." * (not _is_tree(recipe))
    st.caption(RECIPES[recipe].about + slow)
    minutes = st.select_slider("Time", _MINUTES, format_func=_duration)
    pressed = st.button("Train", type="primary", width="stretch", disabled=text is None)
    under_button = st.container()
    name, request = typed.strip() or suggested, _choose_request(recipe, minutes)
    under_button.caption(
        f"It will run on {describe_device(choose_device(request.device))}, and go on if you close "
        f"this tab. Your text is saved with the model. {who_sees_runs()}"
    )
    if pressed and text:
        with under_button, reporting_mistakes(), st.spinner("Starting…"):
            st.session_state[CHOSEN] = _start(name, request, text).name
    if text:
        st.caption("The same from a terminal:")
        line = command_line("train", text, [f"--out={name}", *request.flags()])
        st.code(line, language=None, wrap_lines=True)


def _start(name: str, request: Request, text: Document | str) -> RunFolder:
    if request.start_from not in (None, SCRATCH):
        request = replace(request, start_from=as_argument(request.start_from))
    return launch.start(workspace(), name, request, *given_text(text))


def _choose_request(recipe: str, minutes: int) -> Request:
    with st.expander("Advanced settings"):
        parent = st.selectbox(
            "Start from",
            [SCRATCH, *offered_models()],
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
        shown = "Automatic" if key == "latent" and _is_tree(recipe) else str(getattr(usual, key))
        return dict(key=f"set/{recipe}/{key}", placeholder=shown, persist_state="session")

    def number(key: str, label: str, low: float, high: float, step: float, about: str) -> None:
        chosen[key] = columns[len(chosen) % 2].number_input(
            label, low, high, None, step, "%g" if low % 1 else None, help=about, **options(key)
        )

    def choice(key: str, label: str, values: tuple[str, ...], about: str) -> None:
        column = columns[len(chosen) % 2]
        chosen[key] = column.selectbox(label, values, None, help=about, **options(key))

    number("rate", "Learning rate", 1e-5, 1.0, 1e-3, "The size of a step.")
    if usual.has_latent:
        number("latent", "Latent size", 2, 1024, 1, "Dimensions of the space.")
    if usual.has_depth:
        number("curvature", "Curvature", 0.0, 10.0, 0.1, "0 is flat space.")
    if len(priors := usual.priors) > 1:
        choice("prior", "Prior", priors, "What the posterior is held close to.")
    if usual.posterior == "vmf":
        number("kappa", "κ", 0.1, 10_000.0, 5.0, "The higher, the more a point tells.")
    schedule = "constant"
    if usual.prior not in ("none", "uniform"):  # else there is no KL term, or a fixed one
        choice("kl_schedule", "KL schedule", get_args(KlSchedule), "β is fixed, rises, or cycles.")
        number("beta", "β", 0.0, 1000.0, 0.1, "The weight of the KL term.")
        schedule = chosen["kl_schedule"] or usual.kl_schedule
    if schedule != "constant":
        choice("kl_shape", "Rise", get_args(KlShape), "The curve by which β rises.")
        number("kl_rise", "Rising share", 0.01, 1.0, 0.05, "R: the share in which β rises.")
    if schedule == "cyclical":
        number("kl_cycles", "Cycles", 1, 1000, 1, "M: how often β rises.")
    return {key: value for key, value in chosen.items() if value is not None}


def _is_tree(recipe: str) -> bool:
    return bool(RECIPES[recipe].settings["posterior"] == "tree")


def _duration(minutes: int) -> str:
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h"
