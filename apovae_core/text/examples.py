"""Sentences with what a model is told about each: its label, or the talk that it answers."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

Task = Literal["text", "transfer", "dialogue"]
MOST_TURNS = 20  # of a context; earlier ones are left out


def rows_of(task: str) -> str:
    """What a file's rows are to a task."""
    return "rows of dialogue" if task == "dialogue" else "sentences"


def label_key(label: str) -> str:
    """One spelling for "Positive." and "positive", or for 1 and a spreadsheet's 1.0."""
    return re.sub(r"(?<=[^.])(\.0?)+$", "", unicodedata.normalize("NFKC", label).strip().casefold())


class Turn(NamedTuple):
    text: str
    speaker: str


class Given(NamedTuple):
    label: str | None = None
    context: tuple[Turn, ...] = ()
    speaker: str = ""  # who replies


@dataclass(frozen=True)
class Examples:
    texts: Sequence[str]
    givens: Sequence[Given] = ()  # one for each text, or none at all

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, places: Iterable[int]) -> Self:
        chosen = list(places)
        givens = [self.givens[i] for i in chosen] if self.givens else ()
        return type(self)([self.texts[i] for i in chosen], givens)

    def first(self, count: int) -> Self:
        return self.take(range(min(count, len(self))))

    @property
    def label_names(self) -> list[str]:
        return sorted({given.label for given in self.givens if given.label is not None})

    @classmethod
    def of_dialogues(cls, dialogues: Iterable[Sequence[Turn]]) -> Self:
        """Every turn, in order. One that opens its dialogue has no context."""
        texts, givens = [], []
        for turns in dialogues:
            for at, (text, speaker) in enumerate(turns):
                texts.append(text)
                givens.append(Given(None, tuple(turns[max(at - MOST_TURNS, 0) : at]), speaker))
        return cls(texts, givens)

    def dialogues(self) -> list[range]:
        """The places of each dialogue's turns."""
        starts = [i for i, given in enumerate(self.givens) if not given.context]
        return list(map(range, starts, [*starts[1:], len(self)]))
