"""The pages."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

PAGES = {
    "explore": "Explore",
    "interpolate": "Interpolate",
    "text": "Your text",
    "views": "Views",
    "transfer": "Transfer",
    "chat": "Chat",
    "train": "Train",
    "compare": "Compare",
    "judge": "Judge",
    "how": "How it works",
}
_FOLDER = Path(__file__).parents[1] / "pages"


def page(name: str) -> StreamlitPage:
    return st.Page(_FOLDER / f"{name}.py", title=PAGES[name], default=name == "explore")
