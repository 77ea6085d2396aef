"""Decodes all viewers' points together, which costs far less than one by one."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

import torch
from torch import Tensor

from apovae.app.second_decoder import SecondDecoder
from apovae_core.model.model import Model
from apovae_core.training.hardware import using_threads

_LADDER_POINTS = 16  # a batch's most, beside the single points that follow a pointer
_PAUSE_EACH = 0.0003  # seconds, for each viewer who has been answered to ask again


@dataclass(frozen=True, eq=False)
class _Job:
    model: Model
    points: Callable[[], Tensor]
    count: int
    texts: Future[list[str]] = field(default_factory=Future)


class Batcher:
    """Whatever arrives during one batch makes up the next."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "decoder")
        self._changing = threading.Lock()
        self._waiting: list[_Job] = []
        self._second = SecondDecoder()

    def decode(self, model: Model, points: Callable[[], Tensor], count: int) -> Future[list[str]]:
        """`points` gives `count` of them. It may have to encode, so the worker calls it."""
        job = _Job(model, points, count)
        with self._changing:
            self._waiting.append(job)
        self._worker.submit(self._decode_next)
        return job.texts

    def _decode_next(self) -> None:
        by_model = defaultdict[Model, dict[_Job, Tensor]](dict)
        for job in (jobs := self._take()):
            if job.texts.set_running_or_notify_cancel():
                with _failing([job]):
                    by_model[job.model][job] = job.points()
        for model, points in by_model.items():
            with _failing(points), using_threads(None):  # to flush denormals
                texts = iter(self._second.share(model, torch.cat(list(points.values()))))
                for job in points:
                    job.texts.set_result(list(islice(texts, job.count)))
        # Or the viewers would form two crowds, each of which waits for the other's batch too.
        time.sleep(_PAUSE_EACH * max(len(jobs) - 1, 0))

    def _take(self) -> list[_Job]:
        taken, room = [], _LADDER_POINTS
        with self._changing:
            waiting, self._waiting = self._waiting, []
            for job in waiting:
                if job.count == 1 or room > 0:
                    taken.append(job)
                    room -= job.count * (job.count > 1)
                else:
                    self._waiting.append(job)
        return taken


@contextmanager
def _failing(jobs: Iterable[_Job]) -> Iterator[None]:
    """An error goes to the viewers whom it concerns, and to no others."""
    try:
        yield
    except Exception as error:
        for job in jobs:
            job.texts.set_exception(error)
