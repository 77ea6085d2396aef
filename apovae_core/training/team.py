"""The processes that `torchrun` starts, which train one model together.

Each draws the same batch and takes its share. The leader alone has the run's folder, so the
machines need no file system in common. Only tensors travel: PyTorch would pickle anything else.
"""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from apovae_core.catalog import CHECKPOINT_FILE, MODEL_FILE
from apovae_core.errors import UserError
from apovae_core.training.batches import Batch
from apovae_core.training.phases import Phase, Step
from apovae_core.training.recipes import Recipe

_LEADER = 0


@dataclass(frozen=True)
class Team:
    rank: int = _LEADER
    size: int = 1
    local_rank: int = 0  # among those on this machine

    @property
    def leads(self) -> bool:
        return self.rank == _LEADER

    def device_name(self, asked: str) -> str:
        """Each process of a machine gets a GPU of its own."""
        if self.size == 1 or asked == "cpu" or (asked == "auto" and not torch.cuda.is_available()):
            return asked
        if asked not in ("auto", "cuda"):
            raise UserError(f"Several processes need the device auto, cpu or cuda, not {asked!r}.")
        return f"cuda:{self.local_rank}"

    def require_fit(self, recipe: Recipe) -> None:
        if recipe.batch < self.size:
            raise UserError(f"A batch of {recipe.batch} is too small for {self.size} processes.")
        if recipe.lag_steps and self.size > 1:
            raise UserError("lag_steps needs one process: each would stop its updates elsewhere.")

    def require_same(self, run: str) -> None:
        if self._from_leader(run.encode()) != run.encode():
            raise UserError(f"Process {self.rank} has another text or settings than process 0.")

    def share(self, batch: Batch) -> Batch:
        return batch.rows(slice(self.rank, None, self.size))

    def leaders_clock(self, seconds: float) -> float:
        """The schedules follow it, and must be the same for all."""
        if self.size == 1:
            return seconds
        clock = torch.tensor(seconds, dtype=torch.float64)
        dist.broadcast(clock, _LEADER)
        return float(clock)

    def averaging(self, phases: list[Phase], batch: int) -> list[Phase]:
        """The same phases, with gradients that are those of the whole batch."""
        if self.size == 1:
            return phases
        weight = len(range(self.rank, batch, self.size)) * self.size / batch
        # A batch of one kind leaves out some weights, such as the encoder's.
        shared = (
            DistributedDataParallel(_PhaseLoss(phase, weight), find_unused_parameters=True)
            for phase in phases
        )
        return [replace(phase, loss=loss) for phase, loss in zip(phases, shared, strict=True)]

    @contextmanager
    def leaders_save(self, folder: Path, exists: bool) -> Iterator[Path | None]:
        """Where this process can read the leader's last save, if there is one."""
        if self.size == 1:
            yield folder if exists else None
            return
        files = {
            name: self._from_leader((folder / name).read_bytes() if exists else b"")
            for name in (MODEL_FILE, CHECKPOINT_FILE)
        }
        if self.leads or not files[CHECKPOINT_FILE]:
            yield folder if exists else None
            return
        with tempfile.TemporaryDirectory() as copy:
            while files:
                name, content = files.popitem()
                (Path(copy) / name).write_bytes(content)
            yield Path(copy)

    def _from_leader(self, content: bytes) -> bytes:
        if self.size == 1:
            return content
        length = torch.tensor(len(content))
        dist.broadcast(length, _LEADER)
        if not length:
            return b""
        buffer = bytearray(content if self.leads else int(length))
        dist.broadcast(torch.frombuffer(buffer, dtype=torch.uint8), _LEADER)
        return bytes(buffer)


ALONE = Team()


class _PhaseLoss(nn.Module):
    """A phase as DistributedDataParallel takes it: a module of the weights that it moves."""

    def __init__(self, phase: Phase, weight: float) -> None:
        super().__init__()
        self.moved = nn.ParameterList(phase.parameters)
        self._loss: Callable[[Step], Tensor | None] = phase.loss
        self._weight = weight

    def forward(self, step: Step) -> Tensor | None:
        loss = self._loss(step)
        return None if loss is None else loss * self._weight


@contextmanager
def joining() -> Iterator[Team]:
    """The team that `torchrun` describes in the environment, or else this process alone."""
    if "LOCAL_RANK" not in os.environ or os.environ.get("WORLD_SIZE", "1") == "1":
        yield ALONE
        return
    with_nccl = torch.cuda.is_available() and dist.is_nccl_available()
    dist.init_process_group("cpu:gloo,cuda:nccl" if with_nccl else "gloo")
    try:
        yield Team(dist.get_rank(), dist.get_world_size(), int(os.environ["LOCAL_RANK"]))
    except RuntimeError as error:
        if "gloo" not in str(error) and not isinstance(error, dist.DistError):
            raise
        raise UserError(
            "Another process of this run has ended, or cannot be reached. "
            "The last good save, if any, is kept."
        ) from error
    finally:
        dist.destroy_process_group()
