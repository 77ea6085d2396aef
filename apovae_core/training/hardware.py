"""The device, threads, precision, memory and disk that a run uses."""

import ctypes
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import torch

from apovae_core.errors import UserError

_LEAST_MEMORY = 100 * 2**20
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_OUT_OF_MEMORY = (
    "Training ran out of memory; the last good save, if any, is kept. "
    "Close other programs, or use a smaller batch, max_words or model."
)


def choose_device(name: str) -> torch.device:
    """CUDA where there is one, else the CPU. Apple's MPS lacks the float64 that geometry needs."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]{0,2}))?", name):
        raise UserError(f"There is no device {name!r}. Choose auto, cpu, cuda or cuda:N.")
    kind, _, index = name.partition(":")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise UserError(f"PyTorch finds no device {name!r} on this machine. Use the CPU.")
    return torch.device(name)


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"the GPU ({torch.cuda.get_device_name(device)})"
    apple = " (Apple's GPU lacks the float64 that the geometry needs)"
    return "the CPU" + apple * torch.backends.mps.is_available()


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Also flushes denormals, which an LSTM's gradients reach and a CPU is very slow on."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)


def keep_freed_memory() -> None:
    """Or glibc hands each large tensor back to the system, and the next step faults it in anew.

    It lasts as long as the process, so it is for a process that only trains or measures.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 2**30)
        mallopt(_M_MMAP_THRESHOLD, 48 * 2**20)  # rarer, larger tensors would only fragment the heap


def check_memory() -> None:
    """Stops while it can still say why: a system that runs out kills a process without a word."""
    if psutil.virtual_memory().available < _LEAST_MEMORY:
        raise MemoryError


@contextmanager
def naming_shortages(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}.") from error
    except (MemoryError, torch.OutOfMemoryError) as error:
        raise UserError(_OUT_OF_MEMORY) from error
    except RuntimeError as error:
        if not re.search("DefaultCPUAllocator|bad_alloc", str(error)):  # it has no class of its own
            raise
        raise UserError(_OUT_OF_MEMORY) from error


def has_bfloat16(device: torch.device) -> bool:
    """From the hardware's flags, never from a timing, so that a machine always chooses alike."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    flags = torch.cpu.get_capabilities()
    return bool(flags.get("avx512_bf16") or flags.get("amx_bf16"))
