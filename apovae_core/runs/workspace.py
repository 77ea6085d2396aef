"""Where one person's models, comparisons and votes are kept: the user's, or each visitor's."""

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from apovae_core.catalog import MODEL_FILE, SHELF, home

ORDER_FILE = "run.json"


@dataclass(frozen=True)
class Workspace:
    path: Path = field(default_factory=home)

    @property
    def models(self) -> Path:
        return self.path / SHELF

    @property
    def comparisons(self) -> Path:
        return self.path / "comparisons"

    @property
    def votes(self) -> Path:
        return self.path / "votes.jsonl"

    def model_paths(self) -> list[Path]:
        """Finished or not."""
        files = (
            file for name in (ORDER_FILE, MODEL_FILE) for file in self.models.glob(f"*/{name}")
        )
        return sorted({file.parent for file in files})

    def comparison_paths(self) -> list[Path]:
        """Oldest first, since a name begins with its time."""
        return sorted(file.parent for file in self.comparisons.glob(f"*/{ORDER_FILE}"))

    def run_paths(self) -> list[Path]:
        return [*self.model_paths(), *self.comparison_paths()]

    def mark_used(self) -> None:
        with suppress(OSError):  # it is made only when there is something to keep
            os.utime(self.path)

    def unused_for(self) -> float:
        """In seconds."""
        return time.time() - self.path.stat().st_mtime


def visitors_workspace(secret: str) -> Workspace:
    """Under a digest, so that a path in a message gives no one's secret away."""
    digest = hashlib.sha256(secret.encode(errors="replace")).hexdigest()
    return Workspace(home() / "visitors" / digest[:32])


def all_visitors() -> list[Workspace]:
    return [Workspace(path) for path in home().glob("visitors/*/")]
