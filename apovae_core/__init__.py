"""Sentences in hyperbolic space. The names below are the whole public interface.

They load on first use, so that importing the package does not import torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apovae_core.api.exploring import branch, interpolate, load, plot, ray, read, sample
    from apovae_core.api.measuring import evaluate, probe
    from apovae_core.api.tasks import reply, transfer
    from apovae_core.api.training import compare, train
    from apovae_core.errors import UserError
    from apovae_core.model.model import Model

__all__ = [
    "Model",
    "UserError",
    "branch",
    "compare",
    "evaluate",
    "interpolate",
    "load",
    "plot",
    "probe",
    "ray",
    "read",
    "reply",
    "sample",
    "train",
    "transfer",
]

_HOMES = {"Model": "model.model", "UserError": "errors"}
_HOMES |= dict.fromkeys(("evaluate", "probe"), "api.measuring")
_HOMES |= dict.fromkeys(("compare", "train"), "api.training")
_HOMES |= dict.fromkeys(("reply", "transfer"), "api.tasks")


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api.exploring')}"), name)


def __dir__() -> list[str]:
    return __all__
