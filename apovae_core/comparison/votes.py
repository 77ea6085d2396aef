"""People's blind votes between two models' replies: a JSON Lines file that only grows."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import filelock
import pandas as pd
from pydantic import AwareDatetime, BaseModel, ValidationError

from apovae_core.errors import UserError

FORMAT = 1
CRITERIA = {
    "informativeness": "Whose replies say more?",
    "coherence": "Whose replies fit the conversation better?",
    "diversity": "Whose replies differ more from one another?",
}
Verdict = Literal["first", "second", "tie"]
_OUTCOMES: dict[str, Verdict] = {"win": "first", "tie": "tie", "loss": "second"}


class _Header(BaseModel):
    format: int = FORMAT


class Vote(_Header):
    time: AwareDatetime
    judge: str
    context: list[str]
    models: tuple[str, str]
    replies: tuple[list[str], list[str]]
    left: Literal["first", "second"]  # the one that was shown there
    verdicts: dict[str, Verdict]  # by criterion

    def seen_from(self, model: str) -> "Vote":
        """With that model first."""
        if self.models[0] == model:
            return self
        other = {"first": "second", "second": "first", "tie": "tie"}
        turned = {
            "models": self.models[::-1],
            "replies": self.replies[::-1],
            "left": other[self.left],
            "verdicts": {name: other[verdict] for name, verdict in self.verdicts.items()},
        }
        return self.model_copy(update=turned)


def cast(path: Path, vote: Vote) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path.with_suffix(".lock")), path.open("ab") as file:
            # On a line of its own, even after one that a crash cut short.
            file.write(b"\n" * (file.tell() > 0) + vote.model_dump_json().encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise UserError(
            f"The vote was not saved. Cannot write {path}: {error.strerror}."
        ) from error


def read_votes(path: Path, first: str, second: str) -> tuple[list[Vote], int]:
    """Those between two models, with `first` first, and how many lines were damaged."""
    votes, damaged = [], 0
    for line in filter(bytes.strip, path.read_bytes().splitlines() if path.is_file() else ()):
        try:
            if (version := _Header.model_validate_json(line).format) > FORMAT:
                raise UserError(
                    f"{path} has format {version}, which needs a newer APo-VAE Explorer."
                )
            votes.append(Vote.model_validate_json(line))
        except ValidationError:
            damaged += 1
    between = (vote for vote in votes if sorted(vote.models) == sorted([first, second]))
    return [vote.seen_from(first) for vote in between], damaged


def rates(votes: Sequence[Vote]) -> pd.DataFrame:
    """The first model's wins, ties and losses, in per cent, with 95% Wilson intervals."""
    from scipy.stats import binomtest  # slow to import

    rows = []
    for criterion in CRITERIA:
        verdicts = [vote.verdicts[criterion] for vote in votes if criterion in vote.verdicts]
        if not verdicts:
            continue
        row: dict[str, object] = {"criterion": criterion, "votes": len(verdicts)}
        for name, verdict in _OUTCOMES.items():
            test = binomtest(verdicts.count(verdict), len(verdicts))
            low, high = test.proportion_ci(method="wilson")
            row |= {
                name: 100 * test.statistic,
                f"{name}_low": 100 * low,
                f"{name}_high": 100 * high,
            }
        rows.append(row)
    return pd.DataFrame(rows)


def vote_table(votes: Sequence[Vote]) -> pd.DataFrame:
    rows = []
    for vote in votes:
        row = {
            "time": vote.time.isoformat(),
            "judge": vote.judge,
            "context": "\n".join(vote.context),
        }
        for name, model, replies in zip(
            ("first", "second"), vote.models, vote.replies, strict=True
        ):
            row |= {name: model, f"{name}_replies": "\n".join(replies)}
        rows.append(row | {"left": vote.left, **vote.verdicts})
    return pd.DataFrame(rows)
