"""A process that decodes half of a crowd's points, while the server decodes the other half.

Threads would not do: Python's share of the work would stay on one core, and PyTorch's threads wait
for each other thousands of times a batch, which stalls for seconds on shared virtual cores.
"""

import math
import time
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from loky import ProcessPoolExecutor
from numpy.typing import NDArray
from torch import Tensor

import apovae_core
from apovae_core.catalog import shipped_models
from apovae_core.model.model import Model
from apovae_core.training.hardware import using_threads

_SHARED_FROM = 8  # points; fewer are too little work to send away
_IDLE_SECONDS = 300  # then the process ends, and its memory is freed


class SecondDecoder:
    """The first crowd starts it, and does not wait for it. For use from one thread."""

    def __init__(self) -> None:
        self._process: ProcessPoolExecutor | None = None
        self._loads: dict[Path, Future[list[str]]] = {}
        self._last_crowd = -math.inf

    def share(self, model: Model, z: Tensor) -> list[str]:
        """The same as `model.decode(z)`, which it falls back on."""
        if len(z) >= _SHARED_FROM and _is_same_elsewhere(model):
            with suppress(BrokenExecutor):  # killed, perhaps for want of memory
                if self._has_loaded(model, z):
                    return self._halves(model, z)
        return model.decode(z)

    def _has_loaded(self, model: Model, z: Tensor) -> bool:
        if time.monotonic() - self._last_crowd > _IDLE_SECONDS / 2:  # it may have ended
            self._process, self._loads = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS), {}
        self._last_crowd = time.monotonic()
        if model._folder not in self._loads:
            self._loads[model._folder] = self._send(model, z[:1])
        loading = self._loads[model._folder]
        return loading.done() and not loading.exception()

    def _halves(self, model: Model, z: Tensor) -> list[str]:
        order = model.depth(z).argsort().tolist()  # deeper sentences take longer
        here, there = order[1::2], order[::2]
        sent = self._send(model, z[there])
        texts = dict(zip(here + there, model.decode(z[here]) + sent.result(), strict=True))
        return [texts[place] for place in range(len(z))]

    def _send(self, model: Model, z: Tensor) -> Future[list[str]]:
        assert self._process
        texts: Future[list[str]] = self._process.submit(_decode_there, model._folder, z.numpy())
        return texts


def _is_same_elsewhere(model: Model) -> bool:
    """A shipped folder never changes, and a model of plain text is told no label or context."""
    return model.task == "text" and model._folder in shipped_models().values()


_load_once = cache(apovae_core.load)


def _decode_there(folder: Path, z: NDArray[np.float64]) -> list[str]:
    with using_threads(1):
        return _load_once(folder).decode(z)
