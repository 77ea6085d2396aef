"""Writing files so that a reader never sees half of one, and no two writers meet."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import filelock

from apovae_core.errors import UserError


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check_destination(path: Path, formats: Sequence[str], source: object = None) -> None:
    """Before long work, so that a mistyped path costs nothing."""
    if format_of(path) not in formats:
        endings = " or ".join(f".{name}" for name in formats)
        raise UserError(f"Cannot write {path}: its name must end in {endings}.")
    if isinstance(source, str | os.PathLike) and os.path.realpath(source) == os.path.realpath(path):
        raise UserError(f"Cannot write {path}: that is the file being read.")
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on overlong names)
        raise UserError(f"Cannot write {path}: it is a folder.")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise UserError(f"Cannot write {path}: there is no folder {path.parent}.")


def format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def write_output(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / "training.lock").acquire(blocking=False)
    except filelock.Timeout as error:
        raise UserError(f"Another process is training in {folder}.") from error
    with held:
        yield
