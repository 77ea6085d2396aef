"""What the server holds for all viewers: models with their opening maps, and the maps on show."""

import math
import secrets
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary, WeakValueDictionary

import torch

import apovae_core
from apovae.app.access import offered_models
from apovae_core.catalog import shipped_models
from apovae_core.errors import UserError
from apovae_core.explore.atlas import Atlas
from apovae_core.explore.opening import read_opening_map
from apovae_core.model.manifest import read_manifest
from apovae_core.model.model import Model
from apovae_core.text.examples import Task

DEFAULT_MODEL = "captions"
_MOST_MODELS = 8

_loading, _publishing = threading.Lock(), threading.Lock()
# A viewer's own map lives as long as their session holds it, and only its token reaches it.
_maps: WeakValueDictionary[str, Atlas] = WeakValueDictionary()
_tokens: WeakKeyDictionary[Atlas, str] = WeakKeyDictionary()
_asked_about: WeakKeyDictionary[Atlas, float] = WeakKeyDictionary()


def opening_map(folder: Path) -> Atlas:
    with _loading:
        return _load(folder, folder.stat().st_mtime_ns)


@lru_cache(maxsize=_MOST_MODELS)
def _load(folder: Path, changed: int) -> Atlas:
    return read_opening_map(_load_bare(folder, changed))


def bare_model(folder: Path) -> Model:
    """Without its map, which a model with no latent space lacks."""
    with _loading:
        return _load_bare(folder, folder.stat().st_mtime_ns)


@lru_cache(maxsize=_MOST_MODELS)
def _load_bare(folder: Path, changed: int) -> Model:
    return apovae_core.load(folder)


def models_for(task: Task) -> dict[str, Path]:
    named = offered_models().items()
    return {name: path for name, path in named if _task_of(path, path.stat().st_mtime_ns) == task}


@lru_cache(maxsize=256)
def _task_of(folder: Path, changed: int) -> Task | None:
    try:
        return read_manifest(folder).architecture.task
    except UserError:  # the Train page says what is wrong with it
        return None


def warm_up() -> None:
    """While the browser starts. The page will report a model that does not load."""
    # A decode is too small to share out, and idle threads would spin against the browser.
    torch.set_num_threads(max(torch.get_num_threads() // 2, 1))
    with suppress(UserError):
        opening_map(shipped_models()[DEFAULT_MODEL])


def publish(atlas: Atlas) -> str:
    with _publishing:
        token = _tokens.setdefault(atlas, secrets.token_urlsafe(18))
        _maps[token] = atlas
    return token


def published(token: str) -> Atlas | None:
    if (atlas := _maps.get(token)) is not None:
        _asked_about[atlas] = time.monotonic()
    return atlas


def last_asked_about(atlas: Atlas) -> float:
    return _asked_about.get(atlas, -math.inf)
