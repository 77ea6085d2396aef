"""A recipe names a model's parts and says how to train them."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from apovae_core.errors import UserError, first_problem
from apovae_core.model.architecture import Architecture
from apovae_core.training.named_recipes import RECIPES

KlSchedule = Literal["constant", "monotonic", "cyclical"]
KlShape = Literal["linear", "sigmoid", "cosine"]


class BadSetting(UserError):
    pass


class Recipe(Architecture):
    min_count: int = Field(1, ge=1, description="Rarer words are unknown.")
    max_words: int = Field(30_000, ge=1, description="The vocabulary's largest size.")

    hold_out: int = Field(0, ge=0, description="Sentences kept out, where none are given.")

    batch: int = Field(ge=1, le=4096, description="Sentences a step.")
    optimiser: Literal["adam", "sgd"] = Field("adam", description="For all but the critics.")
    rate: float = Field(gt=0, le=1, description="The learning rate.")
    rate_cycles: int = Field(0, ge=0, le=1000, description="Times that it falls to 0 on a cosine.")
    cooldown: float = Field(0.0, ge=0, le=1, description="Share of the run in which it falls to 0.")
    weight_decay: float = Field(0.0, ge=0, le=1, description="Shrinks weights, times the rate.")
    clip: float = Field(gt=0, description="The gradient's largest norm.")
    beta: float = Field(1.0, ge=0, description="Weight of the KL term.")
    kl_schedule: KlSchedule = Field("constant", description="How β changes over the run.")
    kl_shape: KlShape = Field("linear", description="The curve by which β rises.")
    kl_cycles: int = Field(4, ge=1, le=1000, description="M: the cyclical schedule's cycles.")
    kl_rise: float = Field(0.5, gt=0, le=1, description="R: share of a cycle in which β rises.")
    kl_floor: float = Field(0.0, ge=0, le=1, description="Share of β at which a rise begins.")
    kl_delay: float = Field(0.0, ge=0, lt=1, description="Share of the run before β leaves 0.")
    free_bits: float = Field(0.0, ge=0, description="Nats of a batch's mean KL that cost nothing.")
    least_information: float = Field(0.0, ge=0, description="Nats that the latent must carry.")
    lag_steps: int = Field(0, ge=0, le=1000, description="LAG-VAE's most encoder updates a step.")
    alpha: float = Field(0.0, ge=0, description="α: weight of a classifier of the file's labels.")
    labelled: float = Field(1.0, gt=0, le=1, description="Share of the labels that it may see.")
    bow: float = Field(0.0, ge=0, description="Weight of the loss on a sentence's bag of words.")
    co_steps: int = Field(250, ge=1, description="`rebuild`: steps that each part trains in turn.")
    adversary: float = Field(0.0, ge=0, description="Weight of hiding the label from the latent.")
    gradient_penalty: float = Field(10.0, ge=0, description="Holds a Wasserstein critic's slope.")
    prior_rate: float = Field(3e-4, gt=0, le=1, description="Of a prior that a critic teaches.")
    critic_rate: float = Field(1e-3, gt=0, le=1, description="The critic's learning rate.")
    critic_steps: int = Field(1, ge=1, le=100, description="Critic updates a step.")

    ancestors: float = Field(0.0, ge=0, description="Share of batches that drop detail.")
    descendants: float = Field(0.0, ge=0, description="Share of batches that add detail.")
    prose: float = Field(0.0, ge=0, description="Share of batches with random directions.")
    restyled: float = Field(0.0, ge=0, description="Share of batches that change the label.")
    untold: float = Field(0.0, ge=0, le=1, description="Share of labels or contexts withheld.")
    late_descendants: float = Field(0.0, ge=0, description="Added after step 5,000.")
    late_prose: float = Field(0.0, ge=0, description="Added after step 5,000.")
    grafts: float = Field(0.0, ge=0, le=1, description="Share of directions mixed with another.")
    swaps: float = Field(0.0, ge=0, le=1, description="Share of content words swapped at random.")
    level: float = Field(0.0, ge=0, description="Penalty for showing length in the direction.")

    bits: Literal[8, 16] = Field(16, description="Bits a stored weight.")
    map_size: int = Field(200, ge=1, le=20_000, description="Samples on the opening map.")

    @field_validator("bits", mode="before")
    @classmethod
    def _bits_as_typed(cls, value: object) -> object:
        return int(value) if value in ("8", "16") else value

    @field_validator("chain", mode="before")
    @classmethod
    def _chain_as_typed(cls, value: object) -> object:
        return value.split(",") if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_batches(self) -> Self:
        shares = self.ancestors + self.descendants + self.prose
        shares += self.late_descendants + self.late_prose + self.restyled
        if round(shares, 9) > 1:
            raise ValueError(
                "ancestors, descendants, prose and restyled, late or not, add up to over 1"
            )
        if self.posterior != "tree" and (shares or self.grafts or self.swaps or self.level):
            raise ValueError("the hierarchy's batches and terms need posterior=tree")
        if self.lag_steps and self.divergence != "exact":
            raise ValueError("lag_steps needs divergence=exact")
        if self.least_information and (self.prior != "normal" or self.posterior == "tree"):
            raise ValueError("least_information needs a normal posterior and prior=normal")
        if self.alpha and self.posterior in ("tree", "none"):
            raise ValueError(f"alpha does not go with posterior={self.posterior}")
        if self.task != "text" and (self.alpha or self.lag_steps):
            raise ValueError("alpha and lag_steps need task=text")
        if self.task != "transfer" and (self.restyled or self.adversary):
            raise ValueError("restyled and adversary need task=transfer")
        if self.decoder == "steered" and (self.adversary or self.bow):
            raise ValueError("adversary and bow need decoder=lstm")
        if self.untold and self.adversary:
            raise ValueError("untold does not go with adversary")
        return self


def resolve_recipe(
    recipe: str | Path, settings: Mapping[str, object], defaults: Mapping[str, object] = {}
) -> Recipe:
    """A named recipe, or a TOML file of settings over the one that it `name`s; then `settings`.

    `defaults` replace the named recipe's values, and yield to the file and to `settings`.
    """
    given = {"name": recipe} if recipe in RECIPES else _read_recipe(Path(recipe))
    given = {"name": "tree", **given, **settings}
    if unknown := [key for key in given if key not in Recipe.model_fields]:
        key = unknown[0]
        hints = get_close_matches(key, Recipe.model_fields) or sorted(Recipe.model_fields)
        raise UserError(f"There is no setting {key!r}. Try: {', '.join(hints)}.")
    if str(given["name"]) not in RECIPES:
        raise _unknown_recipe(given["name"])
    try:
        return Recipe.model_validate({**RECIPES[str(given["name"])].settings, **defaults, **given})
    except ValidationError as error:
        raise BadSetting(f"Bad setting: {first_problem(error)}.") from error


def _read_recipe(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise _unknown_recipe(path) from error
    except ValueError as error:
        raise UserError(f"{path} is not a TOML file: {error}.") from error


def _unknown_recipe(name: object) -> UserError:
    return UserError(f"There is no recipe {str(name)!r}. Choose {', '.join(RECIPES)} or a file.")
