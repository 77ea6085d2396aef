"""The frame around every page."""

import streamlit as st

from apovae.app import hosting
from apovae.app.idling import note_visit
from apovae.app.messages import reporting_mistakes
from apovae.app.routes import STATIC
from apovae.app.sitemap import PAGES, page

st.set_page_config("APo-VAE Explorer", page_icon=STATIC / "icon.svg", layout="wide")
st.logo(STATIC / "logo.svg", size="large")
st.html(STATIC / "page.css")
if hosting.is_public():
    note_visit()
with reporting_mistakes():
    st.navigation([page(name) for name in PAGES], position="top").run()
