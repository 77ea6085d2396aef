"""What a user asks of a comparison, and the runs that it comes to."""

from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path

from apovae_core.catalog import find_model
from apovae_core.errors import UserError, require_between
from apovae_core.evaluation.figures import CONTEXTS
from apovae_core.model.manifest import read_manifest
from apovae_core.text.examples import Task
from apovae_core.training.recipes import BadSetting, resolve_recipe
from apovae_core.training.request import SCRATCH, Request

MOST_RUNS = 1000
_CHECKS = 10  # points on a learning curve


@dataclass(frozen=True)
class Entry:
    """One run. Those that differ only in their seed make one row of the table."""

    recipe: str  # as the table names it
    swept: dict[str, str]
    request: Request


@dataclass(frozen=True)
class Plan:
    recipes: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=list)  # trained already, and only measured
    seeds: int = 3
    steps: int = 1000
    settings: dict[str, object] = field(default_factory=dict)
    sweep: dict[str, list[str]] = field(default_factory=dict)
    samples: int = 50
    skip: list[str] = field(default_factory=list)
    threads: int | None = None
    device: str = "auto"
    vectors: str | None = None  # this and the next are for measuring dialogue
    contexts: int = CONTEXTS

    def task(self) -> Task:
        """The one that all its recipes and models are for."""
        requests = [entry.request for entry in self.entries()]
        tasks = {each.recipe: resolve_recipe(each.recipe, each.settings).task for each in requests}
        tasks |= {name: read_manifest(find_model(name)).architecture.task for name in self.models}
        named = {task: name for name, task in tasks.items()}
        if len(named) > 1:
            mixed = ", and ".join(f"{name} is for {task}" for task, name in named.items())
            raise UserError(f"A comparison has one task, but {mixed}.")
        return next(iter(named))

    def entries(self) -> list[Entry]:
        """Seed by seed, so that a comparison that is cut short still has every row."""
        if not (self.recipes or self.models):
            raise UserError("There is nothing to compare. Name some recipes or models.")
        require_between("seeds", self.seeds, 1, MOST_RUNS)
        require_between("steps", self.steps, 1, 10**9)
        for key, values in self.sweep.items():
            if key in self.settings or not values:
                problem = "is both set and swept" if values else "has no values to sweep"
                raise UserError(f"The setting {key!r} {problem}.")
        if (
            runs := self.seeds * len(self.recipes) * prod(map(len, self.sweep.values()))
        ) > MOST_RUNS:
            raise UserError(f"That comes to {runs:,} runs, and the limit is {MOST_RUNS:,}.")
        choices = product(range(self.seeds), self.recipes, product(*self.sweep.values()))
        return [
            self._entry(recipe, dict(zip(self.sweep, values, strict=True)), seed)
            for seed, recipe, values in choices
        ]

    def _entry(self, recipe: str, swept: dict[str, str], seed: int) -> Entry:
        settings = {**self.settings, **swept}
        try:
            resolve_recipe(recipe, settings)
        except BadSetting as error:
            raise UserError(f"{recipe}: {error}") from error
        request = Request(
            recipe,
            settings,
            SCRATCH,
            steps=self.steps,
            save_every=max(self.steps // _CHECKS, 1),
            seed=seed,
            threads=self.threads,
            device=self.device,
        )
        return Entry(Path(recipe).stem, swept, request)

    def flags(self) -> list[str]:
        """The options of `apovae compare` that ask for this, each joined to its value."""
        lists = {"recipes": self.recipes, "skip": self.skip}
        numbers = {"seeds": self.seeds, "steps": self.steps, "samples": self.samples}
        return [
            *(f"--{name}={','.join(values)}" for name, values in lists.items() if values),
            *(f"--model={model}" for model in self.models),
            *(f"--{name}={value}" for name, value in numbers.items()),
            *(f"--set={key}={value}" for key, value in self.settings.items()),
            *(f"--sweep={key}={','.join(values)}" for key, values in self.sweep.items()),
            *[f"--vectors={self.vectors}"] * bool(self.vectors),
            *[f"--contexts={self.contexts}"] * (self.contexts != Plan.contexts),
            *[f"--threads={self.threads}"] * bool(self.threads),
            *[f"--device={self.device}"] * (self.device != "auto"),
        ]
