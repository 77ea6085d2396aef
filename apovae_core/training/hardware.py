"""The device, the threads and the precision that a run uses."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from apovae_core.errors import UserError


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


def has_bfloat16(device: torch.device) -> bool:
    """From the hardware's flags, never from a timing, so that a machine always chooses alike."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    flags = torch.cpu.get_capabilities()
    return bool(flags.get("avx512_bf16") or flags.get("amx_bf16"))
