"""The Chat page's disk: the candidate replies to a conversation."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from apovae.app.component import describe_disk, mount
from apovae.app.library import publish
from apovae.app.viewer import viewer
from apovae_core.explore.atlas import Atlas
from apovae_core.explore.replies import replies_to
from apovae_core.geometry.spaces import direction_of
from apovae_core.text.dialogues import context_of

_KEY = "chat"
_REPLIES = 10


def show_replies(
    opening: Atlas, turns: list[str], seed: int, on_say: Callable[[str], None]
) -> None:
    wanted = opening, tuple(turns), seed
    atlas = viewer().holding(_KEY, wanted, partial(_candidates, opening, turns, seed))
    name = f"{publish(opening)}/{hash(wanted[1:])}"
    places = zip(atlas.texts, atlas.depths.tolist(), atlas.angles.tolist(), strict=True)
    data: dict[str, object] = {
        "name": name,
        "map": publish(atlas),
        "disk": describe_disk(atlas.disk),
        "replies": [
            {"text": text, "depth": depth, "angle": angle} for text, depth, angle in places
        ],
    }

    def say() -> None:
        said = st.session_state[_KEY]["say"]
        if said["name"] == name:  # else it was pressed twice, and the talk has moved on
            on_say(str(said["text"]))

    mount(_KEY, data, {"say": say}, "rail")


def _candidates(opening: Atlas, turns: list[str], seed: int) -> Atlas:
    """A map of the replies alone, by a model that knows the context. Angles mean nothing."""
    model, given = opening.model, context_of(turns)
    z, texts = replies_to(model, given, _REPLIES, seed)
    return replace(
        opening,
        model=model._given(given),
        texts=texts,
        depths=model.depth(z).numpy(),
        directions=direction_of(z),
        angles=math.tau * (0.2 - np.arange(_REPLIES) / _REPLIES),
    )
