"""Sentences in hyperbolic space. The names below are the whole public interface.

They load on first use, so that importing the package does not import torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apovae_core.api import branch, evaluate, interpolate, load, plot, ray, read, sample, train
    from apovae_core.errors import UserError
    from apovae_core.model.model import Model

__all__ = [
    "Model",
    "UserError",
    "branch",
    "evaluate",
    "interpolate",
    "load",
    "plot",
    "ray",
    "read",
    "sample",
    "train",
]

_HOMES = {"Model": "model.model", "UserError": "errors"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
