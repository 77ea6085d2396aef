"""The form that starts a comparison."""

from dataclasses import replace

import streamlit as st

from apovae.app.access import as_argument, ask_for_password, may_train, who_sees_runs, workspace
from apovae.app.library import models_for
from apovae.app.messages import reporting_mistakes
from apovae.app.task_choice import choose_task_and_text
from apovae.app.text_choice import command_line, given_text
from apovae_core.cli.options import items
from apovae_core.comparison.plan import Plan
from apovae_core.runs import launch
from apovae_core.training.named_recipes import RECIPES
from apovae_core.training.recipes import Recipe

CHOSEN = "comparison"  # the session's key for the name of the one on show
_SMALL: dict[str, object] = dict(width=128, hidden=128, encoder_hidden=128, shortlist=512)
_USUAL = {
    "text": ["vae", "ivae", "apo-vae"],
    "transfer": ["arae", "ivae-transfer", "apo-vae-transfer"],
    "dialogue": ["cvae", "dialog-wae", "apo-vae-dialogue"],
}
_SAMPLES = 10
_NOT_SWEPT = ("name", "description", "task", "chain")


def offer_comparison() -> None:
    st.subheader("Compare recipes", anchor=False)
    if not may_train():
        ask_for_password()
        return
    task, text = choose_task_and_text("Compare")
    offered = {name: recipe.about for name, recipe in RECIPES.items() if recipe.task == task}
    recipes = st.multiselect(
        "Recipes",
        offered,
        _USUAL[task],
        help="\n".join(f"- **{name}**: {about}" for name, about in offered.items()),
    )
    left, right = st.columns(2)
    steps = left.number_input("Steps of each", 1, 1_000_000, 1000, 500)
    seeds = right.number_input("Seeds", 1, 100, 2, help="Two or more give intervals.")
    with st.expander("Advanced settings"):
        small = st.toggle("Small and fast", True, help="128 units, and a sampled softmax.")
        models = st.multiselect("Also measure", models_for(task), placeholder="Trained models")
        sweep = _choose_sweep()
    settings = {key: value for key, value in _SMALL.items() if small and key not in sweep}
    plan = Plan(recipes, models, seeds, steps, settings, sweep, _SAMPLES, skip=["rays"])
    if st.button("Compare", type="primary", width="stretch", disabled=text is None) and text:
        with reporting_mistakes(), st.spinner("Starting…"):
            found = replace(plan, models=list(map(as_argument, models)))
            started = launch.start_comparison(workspace(), found, *given_text(text))
            st.session_state[CHOSEN] = started.name
    st.caption(
        "Every run gets the same steps, and is measured on the same held-out sentences. It goes "
        f"on if you close this tab. {who_sees_runs()}"
    )
    if text:
        st.caption("The same from a terminal:")
        line = command_line("compare", text, ["--out=comparison", *plan.flags()])
        st.code(line, language=None, wrap_lines=True)


def _choose_sweep() -> dict[str, list[str]]:
    fields = {name: field for name, field in Recipe.model_fields.items() if name not in _NOT_SWEPT}
    key = st.selectbox("Sweep a setting", sorted(fields), None, placeholder="None")
    if key is None:
        return {}
    typed = st.text_input("Its values, with commas between", help=fields[key].description)
    return {key: items(typed)}
