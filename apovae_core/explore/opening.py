"""A model's opening map: its own samples, since no corpus text is stored with it."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator

from apovae_core.errors import UserError, first_problem
from apovae_core.explore.atlas import SECTORS, Atlas, arrange, guide_candidates, lay_out
from apovae_core.explore.rays import ray_points
from apovae_core.explore.samples import sample_sentences
from apovae_core.explore.topics import Topic
from apovae_core.files import write_atomically
from apovae_core.model.model import Model
from apovae_core.progress import Progress, in_chunks
from apovae_core.text.content import content_words, words

FILE_NAME = "map.json"
_AUDITION_STEPS = 10


class _StoredMap(BaseModel):
    texts: list[Annotated[str, Field(pattern=r"\S")]] = Field(min_length=1)  # in leaf order
    topics: list[Annotated[list[Topic], Field(min_length=1)]] = Field(min_length=1)
    guides: list[int] = Field(min_length=SECTORS, max_length=SECTORS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not all(0 <= guide < len(self.texts) for guide in self.guides):
            raise ValueError("a guide is not on the map")
        return self


def write_opening_map(
    model: Model, size: int, seed: int, corpus: Iterable[str], progress: Progress
) -> None:
    copies = _SameWords(corpus)
    texts = sample_sentences(model, size, seed, copies, progress)
    texts = texts or sample_sentences(model, size, seed)  # a tiny model may only repeat its text
    texts, topics = arrange(model, texts)
    atlas = lay_out(model, texts, topics)
    candidates = guide_candidates(atlas.angles, atlas.depths, each=1 + size // 1500).tolist()
    guides = [
        min(sector, key=lambda i: _flaws(model, texts[i])) if len(sector) > 1 else sector[0]
        for (sector,) in in_chunks(candidates, 1, progress, "Choosing guides")
    ]
    stored = _StoredMap(texts=texts, topics=topics, guides=guides)
    write_atomically(model._folder / FILE_NAME, stored.model_dump_json(indent=0).encode())


def read_opening_map(model: Model) -> Atlas:
    path = model._folder / FILE_NAME
    try:
        stored = _StoredMap.model_validate_json(path.read_bytes())
    except OSError as error:
        raise UserError(
            f"{model._folder} has no map yet: its training has not finished."
        ) from error
    except ValidationError as error:
        raise UserError(f"{path} is damaged: {first_problem(error)}.") from error
    atlas = lay_out(model, stored.texts, stored.topics)
    return replace(atlas, guides=np.array(stored.guides))


def _flaws(model: Model, text: str) -> int:
    """How often a sentence's ray stands still, or drops a word that it had already said."""
    ray = model.decode(ray_points(model._network.space, model.encode([text])[0], _AUDITION_STEPS))
    return sum((a == b) + 2 * len(content_words(a) - content_words(b)) for a, b in pairwise(ray))


class _SameWords:
    """Holds any sentence whose words are those of a given one."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._known = {" ".join(words(text)) for text in texts}

    def __contains__(self, text: object) -> bool:
        return " ".join(words(str(text))) in self._known
