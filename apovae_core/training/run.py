"""A training run, from text to a model folder."""

import math
import random
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import torch
from torch import Tensor

from apovae_core.catalog import MAP_FILE
from apovae_core.errors import UserError
from apovae_core.evaluation.hierarchy import hierarchy_figures
from apovae_core.explore.opening import write_opening_map
from apovae_core.files import sole_writer
from apovae_core.model.manifest import Manifest, read_manifest
from apovae_core.model.model import Model, tokenised
from apovae_core.model.network import Network
from apovae_core.model.storage import read_network, write_phrases
from apovae_core.text.phrase_filter import PhraseFilter
from apovae_core.training.batches import Batches
from apovae_core.training.checkpoint import Position, read_checkpoint, write_checkpoint
from apovae_core.training.corpus import Corpus, learn_vocabulary
from apovae_core.training.hardware import (
    check_memory,
    choose_device,
    describe_device,
    has_bfloat16,
    naming_shortages,
    using_threads,
)
from apovae_core.training.loop import Budget, take_steps
from apovae_core.training.material import Material
from apovae_core.training.objective import Objective
from apovae_core.training.output import Output, has_save
from apovae_core.training.phases import Step
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.request import Request
from apovae_core.training.start import Start, choose_start
from apovae_core.training.team import ALONE, Team
from apovae_core.training.vitals import Vitals
from apovae_core.training.watcher import UNWATCHED, Stopped, Watcher

_DEFAULT_MINUTES = 5
_SEEN_CHECKED, _HELD_OUT_CHECKED = 200, 1000  # sentences behind a check
_STEPS_BETWEEN_GLANCES = 20  # reading a loss makes a GPU wait
# These change no weight, so a run may resume with other values.
_AFTER_TRAINING = {"description", "beam", "tidy", "fit", "strength", "bits", "map_size"}


class Diverged(UserError):
    pass


def train(
    text: Material,
    folder: Path,
    request: Request,
    resume: bool,
    watcher: Watcher,
    measure: bool = True,
    team: Team = ALONE,
) -> Model:
    """`measure` stores the held-out text's hierarchy figures with the model."""
    with _prepared(text, folder, request, resume, watcher, team) as run:
        run.lead()
        return run.finish(measure)


def follow(text: Material, folder: Path, request: Request, team: Team) -> None:
    """The part of a process that does not lead its team: it takes steps, and writes nothing."""
    with _prepared(text, folder, request, False, UNWATCHED, team) as run:
        for _ in run.steps():
            pass


@contextmanager
def _prepared(
    text: Material, folder: Path, request: Request, resume: bool, watcher: Watcher, team: Team
) -> Iterator["_Run"]:
    request = text.suiting(request)
    with (
        naming_shortages(folder),
        using_threads(request.threads),
        torch.random.fork_rng(devices=[]),
    ):
        device = choose_device(team.device_name(request.device))
        if device.type == "cuda" and team.size > 1:
            torch.cuda.set_device(device)  # or NCCL would take the first GPU in every process
        with team.leaders_save(folder, team.leads and has_save(folder, resume)) as saved:
            if saved:
                start = _go_on(read_manifest(saved), request, folder)
            else:
                start = choose_start(request, text.sentences)
            team.require_fit(start.recipe)
            with sole_writer(folder) if team.leads else nullcontext():
                yield _Run(text, folder, request, start, saved, device, watcher, team)


def _go_on(saved: Manifest, request: Request, folder: Path) -> Start:
    """By the folder's own recipe, whatever has become of its parent or of the defaults."""
    before = resolve_recipe(saved.architecture.name, saved.recipe)
    renamed = resolve_recipe(request.recipe, request.settings).name != before.name
    recipe = before if renamed else resolve_recipe(request.recipe, request.settings, saved.recipe)
    changed = [k for k, value in recipe if value != getattr(before, k) and k not in _AFTER_TRAINING]
    if renamed or changed:
        what = "recipe" if renamed else changed[0]
        raise UserError(f"{folder} was trained with another {what} than this.")
    return Start(recipe)


class _Run:
    def __init__(
        self,
        text: Material,
        folder: Path,
        request: Request,
        start: Start,
        saved: Path | None,
        device: torch.device,
        watcher: Watcher,
        team: Team,
    ) -> None:
        watcher.progress("Preparing the text", 0)
        recipe, seed = start.recipe, request.seed
        self._text, self._watcher, self._team = text, watcher, team
        self._save_every = request.save_every
        no_limit = not (request.minutes or request.steps)
        self._budget = Budget(request.steps, _DEFAULT_MINUTES if no_limit else request.minutes)
        fingerprint = text.fingerprint(recipe, seed)
        settings = recipe.model_dump_json(exclude=_AFTER_TRAINING)
        team.require_same(f"{fingerprint} {self._budget} {settings}")
        split = text.holding_out(recipe.hold_out, seed)
        sentences, self._held_out = split.sentences, split.valid
        if saved:
            before = read_manifest(saved)
            vocabulary, parent = before.vocabulary, before.parent
        else:
            vocabulary = start.vocabulary(learn_vocabulary(text.sentences, text.pairs, recipe))
            parent = start.parent.name if start.parent else None
        self._output = Output(folder, recipe, parent, seed)
        labels = text.label_numbers(recipe, seed)
        corpus = Corpus(sentences, text.pairs, recipe, vocabulary, labels, split.givens)
        self._batches = Batches(corpus, recipe, seed)
        seen = random.Random(0).sample(range(len(sentences)), min(len(sentences), _SEEN_CHECKED))
        self._vitals = Vitals(split.training.take(seen), split.held_out.first(_HELD_OUT_CHECKED))

        torch.manual_seed(seed)
        self._network = network = Network(recipe, vocabulary, corpus.scale, corpus.label_names)
        start.inherit(network)
        if corpus.restyler and network.evidence is not None:
            network.evidence.copy_(torch.from_numpy(corpus.restyler.evidence))
        self._phases = Objective(network.to(device), recipe, self._batches, self._held_out).phases()
        self._at = Position(fingerprint=fingerprint, bfloat16=has_bfloat16(device))
        if saved:
            self._at = read_checkpoint(saved, network, self._phases, fingerprint)
            self._at.bfloat16 &= has_bfloat16(device)

        cut = f"Sentences cut at {recipe.max_length} tokens: {corpus.cut:,}." * (corpus.cut > 0)
        together = f", in the first of {team.size} processes" * (team.size > 1)
        notes = start.note, f"Device: {describe_device(device)}{together}.", cut
        watcher.began([note for note in notes if note])

    def steps(self) -> Iterator[Step]:
        recipe, seed, team = self._output.recipe, self._output.seed, self._team
        phases = team.averaging(self._phases, recipe.batch)
        return take_steps(
            self._network, phases, self._batches, self._budget, self._at, seed, recipe.clip, team
        )

    def lead(self) -> None:
        """Takes the steps, and saves and checks on the way."""
        at, losses = self._at, list[Tensor | float]()
        for step in self.steps():
            losses.append(step.reconstruction)
            used = self._budget.used(at)
            due = at.step % self._save_every == 0 or used == 1
            if at.step % _STEPS_BETWEEN_GLANCES == 0:
                check_memory()
                due |= not math.isfinite(losses[-1])
            if due:
                self._save()
            try:
                self._watcher.progress("Training", used)
                if due or self._watcher.wants_check():
                    self._check(float(sum(losses)) / len(losses), used)
                    losses.clear()
            except Stopped:
                self._save()
                raise

    def finish(self, measure: bool) -> Model:
        """The figures and the map come from the weights as stored."""
        output, step, progress = self._output, self._at.step, self._watcher.progress
        output.write(self._network, step, {})
        if (output.recipe.task, output.recipe.posterior) == ("dialogue", "tree"):
            turns = tokenised(self._network, self._text.sentences)
            write_phrases(output.folder, PhraseFilter.of(turns))
        model = Model(read_network(output.folder), output.folder)
        if self._held_out and measure:
            output.write(self._network, step, hierarchy_figures(model, self._held_out, progress))
        everything = [*self._text.sentences, *self._text.valid]
        write_opening_map(model, output.recipe.map_size, output.seed, everything, progress)
        return model

    def _save(self) -> None:
        """The checkpoint goes last, so that wherever there is one there is a model too."""
        self._require_finite()
        folder = self._output.folder
        (folder / MAP_FILE).unlink(missing_ok=True)
        self._output.write(self._network, self._at.step, {})
        write_checkpoint(folder, self._network, self._phases, self._at)

    def _check(self, loss: float, used: float) -> None:
        self._require_finite()
        model = self._output.snapshot(self._network)
        check = self._vitals.check(model, self._at.step, loss, used)
        self._watcher.checked(check, self._vitals, model)

    def _require_finite(self) -> None:
        if not all(values.half().isfinite().all() for values in self._network.parameters()):
            raise Diverged(
                f"Training diverged by step {self._at.step}; the last good save, if any, is kept. "
                "Try a lower rate."
            )
