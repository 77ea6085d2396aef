"""Train several recipes alike, and see which does better."""

import streamlit as st

from apovae.app.access import offered_models
from apovae.app.comparison_form import offer_comparison
from apovae.app.comparison_panel import show_comparisons
from apovae.app.side_by_side import show_side_by_side

form, results = st.columns([1, 2.6], gap="large")
with form:
    offer_comparison()
with results:
    figures, sentence = st.tabs(["Figures", "Two models on one sentence"], on_change="rerun")
    with figures:
        compared = show_comparisons()
    if sentence.open:
        with sentence:
            models = offered_models() | compared
            show_side_by_side(
                models, list(compared) or [n for n in ("ptb", "general") if n in models]
            )
