"""Two models on the same sentence."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from apovae.app.library import bare_model
from apovae.app.messages import plain, reporting_mistakes, warn_of_unknown
from apovae.app.run_charts import ladder
from apovae_core.comparison.sentence import Account, account_of

_EXAMPLE = "The company said it will sell its stake in the bank next year."
_FIGURES = {
    "ppl_iw": ("Perplexity", "Importance-weighted, on this sentence. Lower is better."),
    "kl": ("KL, in nats", "How much the point tells of the sentence."),
}


def show_side_by_side(models: Mapping[str, Path], first_choices: list[str]) -> None:
    sentence = st.text_input("Sentence", _EXAMPLE, key="both", persist_state="session")
    names = list(dict.fromkeys([*first_choices, *models]))
    for side, column in enumerate(st.columns(2, border=True)):
        with column, reporting_mistakes():
            label = ("Left model", "Right model")[side]
            name = st.selectbox(label, names, min(side, len(names) - 1))
            with st.spinner("Reading…"):
                account = account_of(bare_model(models[name]), sentence)
            _show(account)


def _show(account: Account) -> None:
    if account.reconstruction is None:
        st.caption("A plain language model has no point to write the sentence back from.")
    else:
        st.caption("From the sentence's point, it writes")
        st.markdown(f"#### {plain(account.reconstruction)}", anchors=False)
    with st.container(horizontal=True):
        for name, (label, about) in _FIGURES.items():
            value = account.figures[name]
            st.metric(label, None if value is None else f"{value:,.1f}", help=about)
        st.metric("Depth", None if account.depth is None else f"{account.depth:.2f}")
    warn_of_unknown(account.unknown)
    if account.ray:
        st.caption("On the way out from the root")
        st.markdown(ladder(account.ray))
    if account.draws:
        st.caption("At random points of its posterior")
        st.markdown("\n".join(f"- {plain(text)}" for text in account.draws))
