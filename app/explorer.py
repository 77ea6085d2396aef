"""The Explore page's disk: what is sent to it, and what it sends back."""

import numpy as np
import streamlit as st
from matplotlib.path import Path as Outline
from pydantic import BaseModel, Field, ValidationError
from torch import Tensor

from apovae.app.component import (
    FADED,
    FOUND,
    HIDDEN,
    PLAIN,
    Data,
    describe_colours,
    describe_disk,
    describe_sentence,
    mount,
)
from apovae.app.controls import Scene
from apovae.app.library import publish
from apovae.app.messages import plain
from apovae.app.questions import Decode
from apovae.app.sitemap import page
from apovae.app.viewer import Sheet, viewer
from apovae_core.errors import UserError
from apovae_core.explore.atlas import Atlas
from apovae_core.explore.finding import Mask
from apovae_core.explore.rays import locate_all
from apovae_core.figures.picture import MOST_PINS

_KEY = "explorer"
_UNTAUGHT = " This model was not taught rays, so its depth need not mean detail."


class _Lasso(BaseModel):
    outline: list[tuple[float, float]] = Field(max_length=20_000)  # on the moved disk
    centre: tuple[float, float] = (0, 0)


def place_sentence(atlas: Atlas, text: str) -> Data:
    described = describe_sentence(atlas.model, text)
    return described | {"angle": float(atlas.compass.angles(atlas.model.encode([text]))[0])}


def show_explorer(
    scene: Scene, typed: Data | None, found: Mask | None, chosen: Data | None, wants_point: bool
) -> None:
    sheet, atlas = scene.sheet, scene.sheet.atlas
    pinned = atlas.model.encode(scene.pins)
    places = zip(
        scene.pins, atlas.model.depth(pinned).tolist(), atlas.compass.angles(pinned), strict=True
    )
    emphasis = PLAIN if found is None else np.where(found, FOUND, FADED)
    hidden = len(atlas) - int(scene.shown.sum())
    untaught = _UNTAUGHT * (atlas.model._network.shape.posterior != "tree")
    data = {
        "name": sheet.name,
        "map": publish(atlas),
        "disk": describe_disk(atlas.disk),
        "topics": _topics(sheet),
        **describe_colours(scene.colouring, np.where(scene.shown, emphasis, HIDDEN)),
        "caption": sheet.caption + untaught + f" The filter hides {hidden:,}." * (hidden > 0),
        "found": found is not None
        and (f"{found.sum():,} selected ↓" if found.any() else "Nothing matches"),
        "typed": typed,
        "knows": atlas.model._network.shape.description,
        "pins": [{"text": text, "depth": depth, "angle": angle} for text, depth, angle in places],
        "chosen": chosen,
        "wantsPoint": wants_point,
        "firstEnd": viewer().first_end,
        "address": {
            "model": st.session_state.model,
            "sentence": typed and typed["text"],
            "pin": scene.pins,
        },
    }
    callbacks = {
        "point": lambda: None,
        "lasso": lambda: _select(sheet),
        "pin": lambda: _pin(scene),
        "interpolate": _pick_end,
    }
    mount(_KEY, data, callbacks)
    if st.session_state.pop("ends_picked", False):
        st.switch_page(page("interpolate"))


def current_point(atlas: Atlas) -> Tensor | None:
    """Where the point last came to rest on this map, if the disk was asked to say."""
    try:
        question = Decode.model_validate(st.session_state.get(_KEY, {}).get("point"))
    except ValidationError:
        return None
    return question.points(atlas)[0] if question.map == publish(atlas) else None


def _topics(sheet: Sheet) -> list[list[Data]]:
    atlas = sheet.named_atlas
    return [
        [
            dict(
                zip(
                    ("name", "depth", "start", "end"),
                    (topic.name, depth, *atlas.span(topic)),
                    strict=True,
                )
            )
            for topic, depth in zip(topics, depths, strict=True)
        ]
        for topics, depths in zip(atlas.topics, sheet.topic_depths, strict=True)
    ]


def _select(sheet: Sheet) -> None:
    lasso, atlas = _Lasso.model_validate(st.session_state[_KEY]["lasso"]), sheet.atlas
    if len(lasso.outline) < 3:
        sheet.lassoed = None
        return
    places, centre = atlas.places, complex(*lasso.centre)
    moved = (places - centre) / (1 - centre.conjugate() * places)
    sheet.lassoed = Outline(lasso.outline).contains_points(np.stack([moved.real, moved.imag], 1))


def _pin(scene: Scene) -> None:
    text = " ".join(st.session_state[_KEY]["pin"].split())
    try:
        locate_all(scene.sheet.atlas.model, [*scene.pins, text], MOST_PINS)
    except UserError as error:
        st.toast(plain(f"Not pinned. {error}"))
    else:
        st.session_state.pins += f"\n{text}" * (text not in scene.pins)
        st.session_state.pins = st.session_state.pins.strip()


def _pick_end() -> None:
    text, first = st.session_state[_KEY]["interpolate"], viewer().first_end
    is_sentence = isinstance(text, str)  # else the viewer has cancelled
    viewer().first_end = text if is_sentence and not first else None
    if is_sentence and first:
        st.session_state.update(a=first, b=text, ends_picked=True)
        viewer().keep_model()
