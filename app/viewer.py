"""What one viewer has loaded and chosen. It lives in their session, across pages and reruns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
import pandas as pd
import streamlit as st

from apovae_core.explore.atlas import Atlas
from apovae_core.explore.finding import Mask
from apovae_core.explore.tables import map_table
from apovae_core.figures.colouring import Colouring, colour_by
from apovae_core.text.reading import Reading

TRAINED, SAMPLES, OWN = "Training text", "Samples", "Your text"  # whose sentences are on a map
_OPENER = "Are you ready to order your dinner, sir?"
_FROM_ADDRESS = ("model", "sentence", "a", "b")
_Held = TypeVar("_Held")


@dataclass(eq=False)
class Sheet:
    """A map with its rows, and what the viewer has done to them."""

    name: str  # the same for the same model and text, even on another server
    text_id: str
    caption: str
    atlas: Atlas
    reading: Reading
    renamed: dict[tuple[int, int], str] = field(default_factory=dict)  # by level and number
    lassoed: Mask | None = None
    _colouring: Colouring | None = None

    @property
    def has_depth(self) -> bool:
        return self.atlas.model._network.shape.has_depth

    @cached_property
    def named_atlas(self) -> Atlas:
        topics = [
            [
                topic.model_copy(update={"name": self.renamed.get((level, number), topic.name)})
                for number, topic in enumerate(topics)
            ]
            for level, topics in enumerate(self.atlas.topics)
        ]
        return replace(self.atlas, topics=topics)

    @cached_property
    def table(self) -> pd.DataFrame:
        table = map_table(self.named_atlas, self.reading)
        return table if self.has_depth else table.drop(columns=["depth", "x", "y"])

    @cached_property
    def topic_depths(self) -> list[list[float]]:
        """Where each topic's name belongs: amid its sentences."""
        atlas, depths = self.atlas, pd.Series(self.atlas.depths)
        medians = [
            depths.groupby(atlas.topic_numbers(i)).median() for i in range(len(atlas.topics))
        ]
        return [
            found.reindex(np.arange(len(topics)), fill_value=0).tolist()
            for found, topics in zip(medians, atlas.topics, strict=True)
        ]

    def colouring(self, column: str) -> Colouring:
        if self._colouring is None or self._colouring.title != column:
            self._colouring = colour_by(self.table[column])
        return self._colouring

    def rename(self, level: int, number: int, name: str) -> None:
        """A blank name brings back the original."""
        self.renamed[level, number] = name.strip() or self.atlas.topics[level][number].name
        self._colouring = None
        for outdated in ("named_atlas", "table"):
            vars(self).pop(outdated, None)


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    id: str


@dataclass(frozen=True, eq=False)
class Document:
    upload: Upload
    reading: Reading
    id: str  # of the upload and the way it was read
    arguments: list[str]  # by which a command would read it so


@dataclass(eq=False)
class Viewer:
    upload: Upload | None = None  # the latest, which may not have been readable
    document: Document | None = None  # the latest that was
    sheets: dict[str, Sheet] = field(default_factory=dict)  # by source
    first_end: str | None = None  # picked on the map, and waiting for a second
    talk: list[tuple[str, bool]] = field(default_factory=lambda: [(_OPENER, True)])  # and if typed
    chose_model: bool = False  # until then, the app picks the one that suits their words
    intake: int = 0  # the next number gives empty boxes for a file or pasted text
    timed_out: bool = False
    _held: dict[str, tuple[object, object]] = field(default_factory=dict)

    def keep_model(self) -> None:
        self.chose_model = True

    def holds(self, slot: str, made_of: object) -> bool:
        return slot in self._held and self._held[slot][0] == made_of

    def holding(self, slot: str, made_of: object, make: Callable[[], _Held]) -> _Held:
        """What `make` gave last time, unless what it is made of has changed."""
        if not self.holds(slot, made_of):
            self._held[slot] = made_of, make()
        return cast(_Held, self._held[slot][1])

    def drop(self, slot: str) -> None:
        self._held.pop(slot, None)

    def own_maps(self) -> list[Atlas]:
        held = [*(made for _, made in list(self._held.values())), *self.sheets.values()]
        maps = (each.atlas if isinstance(each, Sheet) else each for each in held)
        samples = self.sheets.get(SAMPLES)
        return [m for m in maps if isinstance(m, Atlas) and not (samples and m is samples.atlas)]

    def forget_text(self) -> None:
        """And whatever may have been made of it."""
        self.upload = self.document = None
        self.sheets.pop(OWN, None)
        self._held.clear()
        self.intake += 1

    def time_out(self) -> None:
        self.timed_out = self.upload is not None
        self.forget_text()
        self.sheets.clear()
        self.talk.clear()


def viewer() -> Viewer:
    """A new session starts from what its address holds."""
    if "viewer" not in st.session_state:
        given = st.query_params
        st.session_state.viewer = Viewer(chose_model="model" in given)
        st.session_state.update({name: given[name] for name in _FROM_ADDRESS if name in given})
        st.session_state.pins = "\n".join(given.get_all("pin"))
    found: Viewer = st.session_state.viewer
    return found
