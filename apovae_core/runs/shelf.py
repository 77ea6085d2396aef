"""Adding, renaming and deleting folders on a shelf of models."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

import filelock
import pathvalidate
import regex

from apovae_core.catalog import home, shipped_models
from apovae_core.errors import UserError
from apovae_core.files import sole_writer
from apovae_core.runs.folder import RunFolder
from apovae_core.training.request import SCRATCH

LONGEST_NAME = 60
_NAME = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*")


@contextmanager
def changing_shelf() -> Iterator[None]:
    """One change at a time, among all tabs and servers."""
    try:
        home().mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(home() / "models.lock", is_singleton=True):
            yield
    except OSError as error:
        raise UserError(f"Cannot write to {home()}: {error.strerror}.") from error


@contextmanager
def adding(shelf: Path, name: str) -> Iterator[RunFolder]:
    """A folder to fill. It appears on the shelf whole, or not at all."""
    with changing_shelf(), _hidden_place(shelf) as place:
        destination = _free_path(shelf, name)
        place.mkdir()
        yield RunFolder(place)
        place.rename(destination)


def named(shelf: Path, name: str) -> RunFolder:
    return RunFolder(shelf / name.strip())


def rename(folder: RunFolder, name: str) -> RunFolder:
    with changing_shelf():
        _require_idle(folder)
        return RunFolder(folder.path.rename(_free_path(folder.path.parent, name, folder.name)))


def delete(folder: RunFolder) -> None:
    with changing_shelf(), _hidden_place(folder.path.parent) as place:
        _require_idle(folder)
        folder.path.rename(place)


def name_from(source: str) -> str:
    stem = "-".join(regex.findall(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*", source.split(".")[0]))[:40]
    return stem or "model"


def suggest_name(shelf: Path, source: str) -> str:
    """A free name, from a file's."""
    stem = name_from(source)
    names = chain([stem, f"my-{stem}"], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if not _objection(shelf, name))


def _free_path(shelf: Path, name: str, besides: str = "") -> Path:
    if objection := _objection(shelf, name.strip(), besides):
        raise UserError(objection)
    return named(shelf, name).path


def _objection(shelf: Path, name: str, besides: str = "") -> str | None:
    if not (_NAME.fullmatch(name) and len(name) <= LONGEST_NAME):
        return (
            f"A model's name has up to {LONGEST_NAME} letters, digits, spaces, dots, hyphens and "
            "underscores, and begins with a letter or a digit."
        )
    if not pathvalidate.is_valid_filename(name, platform="universal"):
        return f"{name!r} cannot be a folder's name on every system. Choose another."
    if name.casefold() in (SCRATCH, *shipped_models()):
        return f"The name {name!r} is kept for the app's own use. Choose another."
    # In any letter case, since many file systems tell none apart.
    others = (path.name for path in shelf.glob("*") if path.name != besides)
    if name.casefold() in map(str.casefold, others):
        return f"There is already a model {name!r}. Choose another name."
    return None


def _require_idle(folder: RunFolder) -> None:
    if not folder.path.is_dir():
        raise UserError(f"The model {folder.name!r} is no longer there.")
    if folder.process():
        raise UserError(f"{folder.name} is in training. Stop it first.")
    with sole_writer(folder.path):  # refuses a folder that a command is training in
        pass


@contextmanager
def _hidden_place(shelf: Path) -> Iterator[Path]:
    """On the shelf's own file system, too deep to be listed, and deleted afterwards."""
    shelf.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=shelf) as hidden:
        yield Path(hidden) / "model"
