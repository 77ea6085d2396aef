"""The text that a run learns from and is checked on."""

import hashlib
import os
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

from apovae_core.progress import Progress
from apovae_core.sources import Source, read_source
from apovae_core.text.reading import ReadOptions, read_pairs

Pairs = str | os.PathLike[str] | Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Material:
    sentences: Sequence[str]
    valid: Sequence[str]
    pairs: Sequence[tuple[str, str]]

    @classmethod
    def read(
        cls,
        file: Source,
        valid: Source | None,
        pairs: Pairs,
        options: ReadOptions,
        progress: Progress,
    ) -> Self:
        progress("Reading", 0)
        return cls(
            read_source(file, options, progress).texts,
            [] if valid is None else read_source(valid, options, progress).texts,
            read_pairs(Path(pairs)) if isinstance(pairs, str | os.PathLike) else list(pairs),
        )

    def split(self, hold_out: int, seed: int) -> tuple[Sequence[str], Sequence[str]]:
        """What to train on, and what to hold out: at most a tenth, with no repeat of it left in."""
        if self.valid or not hold_out:
            return self.sentences, self.valid
        different = list(dict.fromkeys(self.sentences))
        held_out = random.Random(seed).sample(different, min(hold_out, len(different) // 10))
        taken = set(held_out)
        return [sentence for sentence in self.sentences if sentence not in taken], held_out

    def fingerprint(self, seed: int) -> str:
        digest = hashlib.sha256()
        for line in chain([str(seed)], self.sentences, *self.pairs):
            digest.update(line.encode(errors="replace") + b"\n")
        return digest.hexdigest()
