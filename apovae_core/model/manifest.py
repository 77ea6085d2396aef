"""A model folder's model.json: everything about a model but its weights and its map."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from apovae_core.catalog import MODEL_FILE
from apovae_core.errors import UserError, first_problem
from apovae_core.files import write_atomically
from apovae_core.model.architecture import Architecture
from apovae_core.text.information import DepthScale
from apovae_core.text.vocabulary import Vocabulary

FORMAT = 1
MOST_LABELS = 50


class _Header(BaseModel):
    format: int


class Manifest(_Header):
    recipe: dict[str, Any]  # the architecture, and how it was trained
    parent: str | None = None  # the model that training started from
    seed: int
    steps: int
    figures: dict[str, float | None] = {}
    labels: list[str] = Field([], max_length=MOST_LABELS)  # a transfer model's
    depth_scale: DepthScale
    vocabulary: Vocabulary

    @property
    def architecture(self) -> Architecture:
        return Architecture.model_validate(self.recipe)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.recipe.get("task") == "transfer" and len(set(self.labels)) < 2:
            raise ValueError("a transfer model needs two labels or more")
        return self


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MODEL_FILE, manifest.model_dump_json().encode())


def read_manifest(folder: Path) -> Manifest:
    path = folder / MODEL_FILE
    try:
        content = path.read_bytes()
        if (version := _Header.model_validate_json(content).format) > FORMAT:
            raise UserError(f"{path} has format {version}, which needs a newer APo-VAE Explorer.")
        manifest = Manifest.model_validate_json(content)
        Architecture.model_validate(manifest.recipe)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise UserError(f"{path} is damaged: {first_problem(error)}.") from error
    return manifest
