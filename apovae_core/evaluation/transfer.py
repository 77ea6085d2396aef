"""How well sentences are rewritten toward another label. docs/tasks.md defines each figure."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch

from apovae_core.errors import UserError
from apovae_core.evaluation.figures import Figures, perplexity
from apovae_core.evaluation.generation import reverse_perplexity
from apovae_core.evaluation.ngrams import NgramModel
from apovae_core.evaluation.sentence_bleu import sentence_bleu
from apovae_core.explore.rewrites import rewritten, toward
from apovae_core.model.model import Model, known_label
from apovae_core.progress import Progress
from apovae_core.text import tokens
from apovae_core.text.content import plain_words
from apovae_core.text.examples import Examples
from apovae_core.text.rows import Rows
from apovae_core.text.vocabulary import Vocabulary

NAMES = "acc self_bleu human_bleu sentence_bleu ppl_reconstruction rppl ppl_fluency".split()
_MOST_WORDS, _TOKENS_AT_ONCE = 30_000, 2048


@dataclass(frozen=True)
class TransferExam:
    """Each sentence goes to the label after its own, in alphabetical order."""

    test: Examples
    training: Examples  # for the judge, and for whatever else needs real text; it may be empty
    rewrites: Sequence[Sequence[str]] = ()  # people's: a list of columns, each as long as `test`
    strength: float | None = None

    @property
    def baselines(self) -> tuple[str, ...]:
        return ("copy", "random") if len(self._known.label_names) > 1 else ("copy",)

    def figures(self, model: Model, progress: Progress) -> Figures:
        outputs = self.outputs(model, self.strength, progress)
        progress("Judging the rewrites", 0)
        figures = self.score(outputs, model.labels)
        return figures | {"ppl_reconstruction": self._reconstruction(model)}

    def baseline(self, name: str) -> Figures:
        return self.score(self.trivial_outputs(name))

    def outputs(self, model: Model, strength: float | None, progress: Progress) -> list[str]:
        outputs, targets = [""] * len(self.test), self._targets(model.labels)
        for label, places in self._directions.items():
            known_label(model, label)
            told = toward(model, targets[label], strength)
            texts = rewritten(told, self.test.take(places).texts, progress)
            for place, text in zip(places, texts, strict=True):
                outputs[place] = text
        return outputs

    def trivial_outputs(self, name: str) -> Sequence[str]:
        """`copy` returns its input, and `random` any training sentence of the target label."""
        if name == "copy":
            return self.test.texts
        chooser, pools, targets = random.Random(0), _places_by_label(self._known), self._targets()
        self._require_judge_knows(targets)
        drawn = (chooser.choice(pools[targets[str(given.label)]]) for given in self.test.givens)
        return self._known.take(drawn).texts

    @cached_property
    def _directions(self) -> dict[str, list[int]]:
        return _places_by_label(self.test)

    @cached_property
    def _known(self) -> Examples:
        """The training text without any sentence of the test."""
        tested = {_spaced_words(text) for text in self.test.texts}
        texts = self.training.texts
        return self.training.take(i for i, t in enumerate(texts) if _spaced_words(t) not in tested)

    @cached_property
    def _judge(self) -> Any:
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline

        features = TfidfVectorizer(ngram_range=(1, 2), tokenizer=plain_words, token_pattern=None)
        judge = make_pipeline(features, LogisticRegression(C=10, max_iter=1000))
        return judge.fit(self._known.texts, [given.label for given in self._known.givens])

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        """One for every system, so that their perplexities can be compared."""
        return Vocabulary.build([*self._known.texts, *self.test.texts], "words", 1, _MOST_WORDS)

    def _targets(self, labels: Sequence[str] = ()) -> dict[str, str]:
        """Among a model's labels, or else the texts'."""
        labels = labels or sorted({*self._known.label_names, *self._directions})
        return dict(zip(labels, [*labels[1:], labels[0]], strict=True))

    def _require_judge_knows(self, targets: dict[str, str]) -> None:
        if missing := {targets[label] for label in self._directions} - {*self._known.label_names}:
            raise UserError(f"The judge has no sentence labelled {min(missing)!r} to learn from.")

    def score(self, outputs: Sequence[str], labels: Sequence[str] = ()) -> Figures:
        targets = self._targets(labels)
        each = [
            self._score_direction(places, [outputs[i] for i in places], targets[label])
            for label, places in self._directions.items()
        ]
        figures: Figures = dict.fromkeys(NAMES)
        figures |= {name: float(np.mean([found[name] for found in each])) for name in each[0]}
        figures["self_bleu"] = _corpus_bleu(outputs, [self.test.texts])
        figures["human_bleu"] = _corpus_bleu(outputs, self.rewrites) if self.rewrites else None
        if len(self._known.label_names) > 1:
            self._require_judge_knows(targets)
        return figures

    def _score_direction(
        self, places: list[int], outputs: list[str], target: str
    ) -> dict[str, float]:
        sources, vocabulary = self.test.take(places).texts, self._vocabulary
        pairs = (
            [tokens.split(t.lower()) for t in pair] for pair in zip(outputs, sources, strict=True)
        )
        written, real = ([*map(vocabulary.ids, texts)] for texts in (outputs, sources))
        found = {
            "sentence_bleu": 100 * float(np.mean([sentence_bleu(a, b) for a, b in pairs])),
            "rppl": reverse_perplexity(written, real, len(vocabulary)),
        }
        if len(self._known.label_names) > 1:
            found["acc"] = 100 * float(np.mean(self._judge.predict(outputs) == target))
            found["ppl_fluency"] = perplexity(
                -self._fluency.log_probabilities(written, True).mean()
            )
        return found

    @cached_property
    def _fluency(self) -> NgramModel:
        return NgramModel([*map(self._vocabulary.ids, self._known.texts)], len(self._vocabulary))

    @torch.no_grad()
    def _reconstruction(self, model: Model) -> float:
        network, each = model._network, []
        for label, places in self._directions.items():
            rows = Rows(map(network.vocabulary.ids, self.test.take(places).texts))
            told, nats = toward(model, label)._condition, 0.0
            assert told
            for group in rows.by_length(_TOKENS_AT_ONCE):
                ids, condition = torch.from_numpy(rows.padded(group)), told.for_rows(len(group))
                z = network.encode(ids, condition=condition).distribution.centre
                nats += float(network.decoder(ids, z, condition).sum())
            each.append(perplexity(nats / (rows.lengths.sum() + len(rows))))
        return float(np.mean(each))


def _places_by_label(examples: Examples) -> dict[str, list[int]]:
    return {
        label: [i for i, given in enumerate(examples.givens) if given.label == label]
        for label in examples.label_names
    }


def _corpus_bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """On lower-cased words without punctuation."""
    from sacrebleu import BLEU  # slow to import

    written, *wanted = ([_spaced_words(text) for text in each] for each in (outputs, *references))
    return float(BLEU(tokenize="none", force=True).corpus_score(written, wanted).score)


def _spaced_words(text: str) -> str:
    return " ".join(plain_words(text))
