"""What the disk may ask over its socket, and the answers."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Annotated, Literal

import torch
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from torch import Tensor

from apovae.app.batcher import Batcher
from apovae.app.library import published
from apovae_core.errors import UserError, first_problem
from apovae_core.explore.atlas import Atlas
from apovae_core.explore.branches import branch_sentences
from apovae_core.explore.drafts import Drafter
from apovae_core.explore.paths import Plane
from apovae_core.explore.rays import MOST_CHARACTERS, locate
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import Model, rooted_space

Answer = dict[str, object]
Sentence = Annotated[str, Field(max_length=MOST_CHARACTERS, pattern=r"\S")]
Depth = Annotated[float, Field(ge=0, le=1e6)]

_BRANCHES = 4

_batcher = Batcher()
_brancher = ThreadPoolExecutor(1, "brancher")  # slow work, which must not hold up a drag


class _Checked(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")


class Ray(_Checked):
    """A dot's direction, or a sentence's, or else the angle's: in a plane, or on the map."""

    angle: float = Field(ge=-1e6, le=1e6)
    dot: int | None = Field(None, ge=0)
    text: Sentence | None = None
    between: tuple[Sentence, Sentence] | None = None

    def direction(self, atlas: Atlas) -> Tensor:
        if self.between:
            plane = Plane.through(*(_point(atlas.model, end) for end in self.between))
            return plane.directions(torch.tensor(self.angle, dtype=torch.float64))
        if self.dot is not None:
            return direction_of(atlas.directions[_row(atlas, self.dot)].double())
        return direction_of(_point(atlas.model, self.text or atlas.guide_at(self.angle)))


class Decode(_Checked):
    ask: Literal["decode"]
    map: str
    ray: Ray
    depths: list[Depth] = Field(min_length=1, max_length=16)

    def points(self, atlas: Atlas) -> Tensor:
        depths = torch.tensor(self.depths, dtype=torch.float64)
        return rooted_space(atlas.model).point(self.ray.direction(atlas), depths)

    async def answer(self, atlas: Atlas) -> Answer:
        source = self.ray.text if self.ray.dot is None else _text(atlas, self.ray.dot)
        texts = _batcher.decode(atlas.model, partial(self.points, atlas), len(self.depths))
        return {"texts": await asyncio.wrap_future(texts), "source": source}


class Dot(_Checked):
    ask: Literal["dot"]
    map: str
    dot: int = Field(ge=0)

    async def answer(self, atlas: Atlas) -> Answer:
        return {"text": _text(atlas, self.dot)}


class Branch(_Checked):
    ask: Literal["branch"]
    map: str
    text: Sentence
    seed: int = Field(ge=0, lt=2**32)

    async def answer(self, atlas: Atlas) -> Answer:
        return await asyncio.wrap_future(_brancher.submit(self._branches, atlas.model))

    def _branches(self, model: Model) -> Answer:
        locate(model, self.text)
        texts = branch_sentences(Drafter(model, self.seed), self.text, _BRANCHES)
        depths = model.depth(model.encode(texts)).tolist()
        return {"branches": [{"text": t, "depth": d} for t, d in zip(texts, depths, strict=True)]}


_Question: TypeAdapter[Decode | Dot | Branch] = TypeAdapter(
    Annotated[Decode | Dot | Branch, Field(discriminator="ask")]
)


async def answer(message: str) -> Answer:
    try:
        question = _Question.validate_json(message)
        atlas = published(question.map)
        return {"lost": question.map} if atlas is None else await question.answer(atlas)
    except ValidationError as error:
        return {"error": f"Bad request: {first_problem(error)[:200]}."}
    except UserError as error:
        return {"error": str(error)}


@lru_cache(maxsize=1024)  # a drag asks about one sentence many times
def _point(model: Model, text: str) -> Tensor:
    return model.encode([text])[0]


def _row(atlas: Atlas, dot: int) -> int:
    if dot >= len(atlas):
        raise UserError(f"There is no dot {dot} on this map.")
    return dot


def _text(atlas: Atlas, dot: int) -> str:
    return atlas.texts[_row(atlas, dot)][:MOST_CHARACTERS]
