"""Mounting a widget from `static/`, and the data that several widgets take."""

import base64
from collections.abc import Callable, Mapping

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from apovae.app.routes import STATIC, root
from apovae_core.explore.disk import Disk
from apovae_core.explore.rays import locate
from apovae_core.figures.colouring import Colouring
from apovae_core.model.model import Model

Data = dict[str, object]

HIDDEN, FADED, PLAIN, FOUND = range(4)  # a dot's states, as in cloud.js


def mount(
    module: str, data: Data, callbacks: Mapping[str, Callable[[], None]], style: str = ""
) -> None:
    """Its state is in `st.session_state[module]`. A fixed key keeps a drag going over reruns."""

    def read(name: str) -> str:
        return (STATIC / name).read_text(encoding="utf-8")

    component = st.components.v2.component(
        f"apovae_{module}",
        html=read(f"{module}.html"),
        css=read("disk.css") + read(f"{style or module}.css"),
        js=read("loader.js"),
        isolate_styles=False,
    )
    handlers = {"on_lost_change": lambda: None}  # the rerun itself brings the map back
    handlers |= {f"on_{name}_change": callback for name, callback in callbacks.items()}
    component(key=module, data={"root": root(), "module": module, **data}, **handlers)  # type: ignore[arg-type]


def describe_disk(disk: Disk) -> Data:
    return {"curvature": disk.curvature, "reach": disk.reach, "rings": disk.rings}


def describe_colours(colouring: Colouring, states: NDArray[np.int64]) -> Data:
    counts = np.bincount(colouring.codes[states != HIDDEN], minlength=len(colouring.labels))
    return {
        "paint": {
            "colours": colouring.colours,
            "codes": base64.b64encode(colouring.codes.tobytes()).decode(),
            "states": base64.b64encode(states.astype(np.uint8).tobytes()).decode(),
        },
        "legend": {
            "title": "Length, in tokens" if colouring.title == "length" else colouring.title,
            "colours": colouring.colours,
            "labels": colouring.labels,
            "counts": counts.tolist(),
            "span": colouring.span,
        },
    }


def describe_sentence(model: Model, text: str) -> Data:
    z = locate(model, text)
    return {
        "text": text,
        "depth": float(model.depth(z)),
        "reconstruction": model.decode(z)[0],
        "unknown": model._network.vocabulary.unknown(text),
    }
