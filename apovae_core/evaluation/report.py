"""All of a model's figures on one text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from apovae_core.errors import require_between, require_one_of
from apovae_core.evaluation import generation
from apovae_core.evaluation.figures import SKIPPABLE, Figures
from apovae_core.evaluation.hierarchy import entailment_figures, hierarchy_figures
from apovae_core.evaluation.likelihood import likelihood_figures
from apovae_core.evaluation.tasks import TaskExam
from apovae_core.model.model import Model
from apovae_core.progress import Progress
from apovae_core.text.examples import Examples


@dataclass(frozen=True)
class Exam:
    texts: Sequence[str]
    samples: int = 50
    skip: Collection[str] = ()
    reference: Sequence[str] = ()  # real text to judge samples against; by default, `texts`
    pairs: Sequence[tuple[str, str]] = ()
    task: TaskExam | None = None  # its own sentences then replace `texts`

    def __post_init__(self) -> None:
        require_between("samples", self.samples, 1, 10_000)
        for part in self.skip:
            require_one_of("part to skip", part, SKIPPABLE)

    @property
    def baselines(self) -> tuple[str, ...]:
        """The names of the task's trivial systems."""
        return self.task.baselines if self.task and "generation" not in self.skip else ()

    def baseline(self, name: str) -> Figures:
        assert self.task
        return self.task.baseline(name)

    def figures(self, model: Model, progress: Progress) -> Figures:
        samples = 0 if "likelihood" in self.skip else self.samples
        test = self.task.test if self.task else Examples(self.texts)
        texts, givens = test.texts, test.givens
        of_task = (
            self.task.figures(model, progress)
            if self.task and "generation" not in self.skip
            else {}
        )
        figures = of_task | hierarchy_figures(model, texts, progress, rays="rays" not in self.skip)
        if self.pairs:
            figures |= entailment_figures(model, self.pairs)
        figures |= likelihood_figures(model._network, texts, samples, progress, givens)
        if self.task or "generation" in self.skip:
            return figures | dict.fromkeys(generation.NAMES)
        reference = self.reference or texts
        return figures | generation.generation_figures(model, texts, reference, progress)
