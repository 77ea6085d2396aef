"""All of a model's figures on one text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from apovae_core.errors import require_between, require_one_of
from apovae_core.evaluation import generation
from apovae_core.evaluation.figures import SKIPPABLE, Figures
from apovae_core.evaluation.hierarchy import entailment_figures, hierarchy_figures
from apovae_core.evaluation.likelihood import likelihood_figures
from apovae_core.model.model import Model
from apovae_core.progress import Progress


@dataclass(frozen=True)
class Exam:
    texts: Sequence[str]
    samples: int = 50
    skip: Collection[str] = ()
    reference: Sequence[str] = ()  # real text to judge samples against; by default, `texts`
    pairs: Sequence[tuple[str, str]] = ()

    def __post_init__(self) -> None:
        require_between("samples", self.samples, 1, 10_000)
        for part in self.skip:
            require_one_of("part to skip", part, SKIPPABLE)

    def figures(self, model: Model, progress: Progress) -> Figures:
        texts, samples = self.texts, 0 if "likelihood" in self.skip else self.samples
        figures = hierarchy_figures(model, texts, progress, rays="rays" not in self.skip)
        if self.pairs:
            figures |= entailment_figures(model, self.pairs)
        figures |= likelihood_figures(model._network, texts, samples, progress)
        if "generation" in self.skip:
            return figures | dict.fromkeys(generation.NAMES)
        reference = self.reference or texts
        return figures | generation.generation_figures(model, texts, reference, progress)
