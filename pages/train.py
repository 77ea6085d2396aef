"""Train a model on your own text, and watch it learn."""

import streamlit as st

from apovae.app.run_form import offer_training
from apovae.app.run_panel import show_runs

form, runs = st.columns([1, 2.2], gap="large")
with form:
    offer_training()
with runs:
    show_runs()
