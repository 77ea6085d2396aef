"""The two files by which the app and a training process tell each other of a run."""

from pydantic import BaseModel

from apovae_core.comparison.plan import Plan
from apovae_core.training.request import Request

FORMAT = 1


class Order(BaseModel):
    """run.json, which only the app writes."""

    format: int = FORMAT
    request: Request | None = None  # for a model
    plan: Plan | None = None  # for a comparison
    corpus: str | None = None  # by name; without one, the sentences are in the folder
    source: str  # what to call the text
    ordered_at: float = 0.0  # when it was last started, which is its place in the queue
    pid: int | None = None
    ticket: str = ""  # on the process's command line, which tells it from a later owner of its pid


class Ray(BaseModel):
    source: str
    steps: list[str]


class Dots(BaseModel):
    """Some training sentences, on the unit disk."""

    texts: list[str]
    x: list[float]
    y: list[float]
    lengths: list[int]
    learned: list[float]  # the decoder's mean probability for a token of the sentence
    rings: list[float]


class Status(BaseModel):
    """status.json, which only the training process writes."""

    task: str = "Starting"
    done: float = 0.0
    seconds_left: float | None = None
    notes: list[str] = []
    concerns: list[str] = []
    checks: list[dict[str, float | None]] = []
    rays: list[Ray] = []
    dots: Dots | None = None
