"""Trains and measures a plan's runs one by one, passing over what is done already."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from apovae_core.catalog import CHECKPOINT_FILE, MAP_FILE, find_model
from apovae_core.comparison.plan import Entry, Plan
from apovae_core.comparison.report import write_report
from apovae_core.comparison.results import Result, label_of, read_result, run_folder, write_result
from apovae_core.errors import UserError
from apovae_core.evaluation.figures import doubts
from apovae_core.evaluation.report import Exam
from apovae_core.evaluation.tasks import exam_for
from apovae_core.model import storage
from apovae_core.model.manifest import read_manifest
from apovae_core.model.model import Model
from apovae_core.progress import Progress
from apovae_core.sources import examples_of
from apovae_core.text.reading import Reading
from apovae_core.training import run
from apovae_core.training.hardware import choose_device, naming_shortages, using_threads
from apovae_core.training.material import Material, require_styles
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.watcher import Watcher, with_check

_HELD_OUT = 1000  # sentences, where none are given
_UNTRAINED = "nothing"  # what a trivial baseline was trained on


class Comparison:
    """Whatever can be refused is refused here, before any run begins."""

    def __init__(self, plan: Plan, text: Material, test: Reading | None, out: Path) -> None:
        self._plan, self._entries, self._out = plan, plan.entries(), out
        choose_device(plan.device)
        self._models = [find_model(model).resolve() for model in plan.models]
        if not (text.valid or test):
            text = text.holding_out(_HELD_OUT, seed=0)
            if not text.valid:
                raise UserError("Under ten different sentences are too few to hold any out.")
        self._text = text
        self._exam = _exam(plan, text, test)
        how = [plan.samples, sorted(plan.skip)]
        how += [plan.contexts, bool(plan.vectors)] * (text.task == "dialogue")
        self._measured_on = _digest(self._exam.texts, text.sentences, *how)
        self._results = [self._result_so_far(entry) for entry in self._entries]
        self._results += map(self._result_of_model, self._models)
        self._results += map(self._result_of_baseline, self._exam.baselines)
        if len({str(self._folder(r)).casefold() for r in self._results}) < len(self._results):
            raise UserError("Two of the recipes, models or swept values have the same name.")

    def run(self, progress: Progress, remark: Callable[[str], None]) -> Iterator[Result]:
        entries = [*self._entries, *[None] * (len(self._results) - len(self._entries))]
        said = set[str]()
        for number, (entry, result) in enumerate(zip(entries, self._results, strict=True), 1):
            title = f"{result.label}, seed {result.seed} ({number} of {len(entries)})"

            def titled(task: str, done: float, title: str = title) -> None:
                progress(f"{title}: {task.lower()}", done)

            def tell(message: str, result: Result = result) -> None:
                if message.startswith("Warning"):
                    remark(f"{result.label}, seed {result.seed}: {message}")
                elif message not in said:
                    remark(message)
                    said.add(message)

            folder = self._folder(result)
            with naming_shortages(folder):
                folder.mkdir(parents=True, exist_ok=True)
                if entry and not (result.diverged or (folder / MAP_FILE).exists()):
                    self._train(entry, result, titled, tell)
                if result.diverged:
                    tell("Warning: training diverged, so this run has no figures.")
                else:
                    self._measure(result, titled)
                write_report(self._out)
            for doubt in doubts(result.figures):
                tell(doubt)
            yield result

    def _train(
        self, entry: Entry, result: Result, progress: Progress, remark: Callable[[str], None]
    ) -> None:
        folder = self._folder(result)

        def note(check: dict[str, float]) -> None:
            result.curve = with_check(result.curve, check)
            write_result(folder, result)

        result.measured_on, result.figures = "", {}
        write_result(folder, result)
        watcher = Watcher(progress, remark, note)
        try:
            run.train(self._text, folder, entry.request, True, watcher, measure=False)
        except run.Diverged:
            result.diverged = True
            write_result(folder, result)
        (folder / CHECKPOINT_FILE).unlink(missing_ok=True)

    def _measure(self, result: Result, progress: Progress) -> None:
        folder = Path(result.model) if result.model else self._folder(result)
        if result.measured_on != self._measured_on:
            with using_threads(self._plan.threads):
                if result.trained_on == _UNTRAINED:
                    progress("Measuring", 0)
                    result.figures = self._exam.baseline(result.recipe)
                else:
                    model = Model(storage.read_network(folder), folder)
                    result.figures = self._exam.figures(model, progress)
        result.measured_on, result.measured_at = self._measured_on, time.time()
        write_result(self._folder(result), result)

    def _folder(self, result: Result) -> Path:
        return run_folder(self._out, result.label, result.seed)

    def _result_so_far(self, entry: Entry) -> Result:
        request, label = self._text.suiting(entry.request), label_of(entry.recipe, entry.swept)
        recipe = resolve_recipe(request.recipe, request.settings)
        self._text.label_numbers(recipe, request.seed)
        # Without the defaults, so that a later version's new settings change no digest.
        settings = recipe.model_dump(exclude_defaults=True)
        digest = _digest(self._text.fingerprint(recipe, request.seed), request.steps, settings)
        earlier = read_result(run_folder(self._out, label, request.seed))
        if earlier and earlier.trained_on != digest:
            raise UserError(
                f"{self._out} holds {label} with another text, other settings or other steps. "
                "Choose another folder."
            )
        return earlier or Result(
            recipe=entry.recipe,
            swept=entry.swept,
            seed=request.seed,
            steps=self._plan.steps,
            begun_at=time.time(),
            trained_on=digest,
        )

    def _result_of_model(self, folder: Path) -> Result:
        manifest = read_manifest(folder)
        namesakes = [other for other in self._models if other.name == folder.name]
        name = folder.relative_to(os.path.commonpath([other.parent for other in namesakes]))
        result = Result(
            recipe=f"{name.as_posix()} ({manifest.architecture.name})",
            seed=manifest.seed,
            steps=manifest.steps,
            model=str(folder),
            begun_at=time.time(),
            trained_on=hashlib.sha256(storage.weight_bytes(folder)).hexdigest(),
        )
        earlier = read_result(self._folder(result))
        if earlier and earlier.trained_on == result.trained_on:
            return earlier.model_copy(update={"model": result.model})
        return result

    def _result_of_baseline(self, name: str) -> Result:
        new = Result(recipe=name, seed=0, steps=0, begun_at=time.time(), trained_on=_UNTRAINED)
        return read_result(self._folder(new)) or new


def _exam(plan: Plan, text: Material, test: Reading | None) -> Exam:
    held_out = examples_of(test, text.task) if test else text.held_out
    if text.task == "transfer":
        require_styles(text.training.label_names, held_out.label_names)
    of_task = exam_for(text.task, held_out, text.training, test, plan.vectors, plan.contexts)
    return Exam(held_out.texts, plan.samples, plan.skip, text.sentences, task=of_task)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
