"""Mounting a widget from `static/`, and the data that both widgets take."""

from collections.abc import Callable, Mapping

import streamlit as st

from apovae.app.routes import STATIC, root
from apovae_core.explore.disk import Disk
from apovae_core.explore.rays import locate
from apovae_core.model.model import Model

Data = dict[str, object]


def mount(module: str, data: Data, callbacks: Mapping[str, Callable[[], None]]) -> None:
    """Its state is in `st.session_state[module]`. A fixed key keeps a drag going over reruns."""

    def read(name: str) -> str:
        return (STATIC / name).read_text(encoding="utf-8")

    component = st.components.v2.component(
        f"apovae_{module}",
        html=read(f"{module}.html"),
        css=read("disk.css") + read(f"{module}.css"),
        js=read("loader.js"),
        isolate_styles=False,
    )
    handlers = {"on_lost_change": lambda: None}  # the rerun itself brings the map back
    handlers |= {f"on_{name}_change": callback for name, callback in callbacks.items()}
    component(key=module, data={"root": root(), "module": module, **data}, **handlers)  # type: ignore[arg-type]


def describe_disk(disk: Disk) -> Data:
    return {"curvature": disk.curvature, "reach": disk.reach, "rings": disk.rings}


def describe_sentence(model: Model, text: str) -> Data:
    z = locate(model, text)
    return {
        "text": text,
        "depth": float(model.depth(z)),
        "reconstruction": model.decode(z)[0],
        "unknown": model._network.vocabulary.unknown(text),
    }
