"""A model's opening map: its own samples, since no corpus text is stored with it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Self

import pandas as pd
from pydantic import BaseModel, Field, ValidationError, model_validator

from apovae_core.catalog import MAP_FILE
from apovae_core.errors import UserError, first_problem
from apovae_core.explore.atlas import SECTORS, Atlas, arrange, lay_out
from apovae_core.explore.drafts import Drafter
from apovae_core.explore.samples import sample_sentences
from apovae_core.explore.topics import Topic
from apovae_core.files import write_atomically
from apovae_core.model.model import Model, require_latent, tokenised
from apovae_core.progress import Progress
from apovae_core.sources import listed
from apovae_core.text.content import words
from apovae_core.text.examples import Given
from apovae_core.text.phrases import Phrases
from apovae_core.text.reading import Reading

_MOST_JUDGES = 300_000  # sentences


_Sentence = Annotated[str, Field(pattern=r"\S")]


class _StoredMap(BaseModel):
    texts: list[_Sentence] = Field(min_length=1)  # in their order around the disk
    topics: list[Annotated[list[Topic], Field(min_length=1)]] = Field(min_length=1)
    guides: list[_Sentence] = Field(min_length=SECTORS, max_length=SECTORS)
    labels: list[str] = []  # one for each text, or none

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.labels) not in (0, len(self.texts)):
            raise ValueError("the labels do not match the texts")
        return self


def write_opening_map(
    model: Model, size: int, seed: int, corpus: Sequence[str], progress: Progress
) -> None:
    """The corpus judges the samples' phrasing, and no sample may copy one of its sentences."""
    if not model._network.shape.has_latent:
        write_atomically(model._folder / MAP_FILE, b"{}")  # it still marks the model as finished
        return
    progress("Sampling sentences", 0)
    judges = tokenised(model._network, corpus[:: len(corpus) // _MOST_JUDGES + 1])
    phrases = Phrases(judges, model._network.vocabulary.function_words)
    copies, labels = _SameWords(corpus), dict[str, str | None]()
    drafts_each = max(16, min(size // 80, 64))  # a large map is for show, and worth more care
    kinds = model.labels or [None]
    for number, label in enumerate(kinds):
        drafter = Drafter(model._given(Given(label)), seed + number, phrases)
        count = math.ceil(size / len(kinds))
        texts = sample_sentences(drafter, count, drafts_each, copies, progress)
        # A tiny model only repeats its text.
        labels |= dict.fromkeys(texts or sample_sentences(drafter, 1, drafts_each), label)
    texts, topics = arrange(model, list(labels))
    named = [label for text in texts if (label := labels[text])]
    store_opening_map(replace(lay_out(model, texts, topics), labels=named))


def store_opening_map(atlas: Atlas) -> None:
    stored = _StoredMap(
        texts=list(atlas.texts), topics=atlas.topics, guides=atlas.guides, labels=list(atlas.labels)
    )
    write_atomically(atlas.model._folder / MAP_FILE, stored.model_dump_json(indent=0).encode())


def read_opening_map(model: Model) -> Atlas:
    require_latent(model)
    path = model._folder / MAP_FILE
    try:
        stored = _StoredMap.model_validate_json(path.read_bytes())
    except OSError as error:
        raise UserError(
            f"{model._folder} has no map yet: its training has not finished."
        ) from error
    except ValidationError as error:
        raise UserError(f"{path} is damaged: {first_problem(error)}.") from error
    atlas = lay_out(model, stored.texts, stored.topics)
    return replace(atlas, guides=stored.guides, labels=stored.labels)


def samples_of(atlas: Atlas) -> Reading:
    """An opening map's sentences, as if read from a file."""
    reading = listed(atlas.texts)
    if not atlas.labels:
        return reading
    return replace(reading, columns=pd.DataFrame({"label": atlas.labels}), label_column="label")


class _SameWords:
    """Holds any sentence whose letters are those of a given one, however it is spaced."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._known = {"".join(words(text)) for text in texts}

    def __contains__(self, text: object) -> bool:
        return "".join(words(str(text))) in self._known
