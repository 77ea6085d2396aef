"""A comparison's folder: a subfolder a run, each with its result beside its model."""

from collections.abc import Mapping
from pathlib import Path

import pathvalidate
from pydantic import BaseModel, ValidationError

from apovae_core.errors import UserError, first_problem
from apovae_core.evaluation.figures import Figures
from apovae_core.files import write_output

FORMAT = 1
_FILE = "result.json"


class Result(BaseModel):
    format: int = FORMAT
    recipe: str
    swept: dict[str, str] = {}
    seed: int
    steps: int
    model: str | None = None  # where it is, if it was trained elsewhere
    begun_at: float  # which orders the table's rows
    trained_on: str  # a digest of the text, the seed, the steps and the recipe
    measured_on: str = ""  # a digest of the held-out text, and how it was measured
    measured_at: float = 0.0
    diverged: bool = False
    curve: list[Figures] = []
    figures: Figures = {}

    @property
    def label(self) -> str:
        return label_of(self.recipe, self.swept)

    def row(self) -> dict[str, object]:
        head = {"recipe": self.recipe, **self.swept, "seed": self.seed, "steps": self.steps}
        return head | {name: v for name, v in self.figures.items() if name not in head}


def label_of(recipe: str, swept: Mapping[str, str]) -> str:
    return " ".join([recipe, *(f"{key}={value}" for key, value in swept.items())])


def run_folder(out: Path, label: str, seed: int) -> Path:
    name = pathvalidate.sanitize_filename(label.replace(" ", ","), "_", "universal")
    return out / name / f"seed-{seed}"


def read_result(folder: Path) -> Result | None:
    path = folder / _FILE
    try:
        result = Result.model_validate_json(path.read_bytes())
    except OSError:
        return None
    except ValidationError as error:
        raise UserError(f"{path} is damaged: {first_problem(error)}.") from error
    if result.format > FORMAT:
        raise UserError(f"{path} has format {result.format}, which needs a newer APo-VAE Explorer.")
    return result


def write_result(folder: Path, result: Result) -> None:
    write_output(folder / _FILE, result.model_dump_json(indent=1).encode())


def read_results(out: Path) -> list[Result]:
    """Of every run that has begun, in that order. Only figures that are like the latest stay."""
    found = (read_result(path.parent) for path in out.glob(f"*/*/{_FILE}"))
    results = sorted(filter(None, found), key=lambda result: result.begun_at)
    latest = max(results, key=lambda result: result.measured_at, default=None)
    for result in results:
        if latest and result.measured_on != latest.measured_on:
            result.figures = {}
    return results
