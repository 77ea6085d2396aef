"""How well ten replies to a context match the true one. docs/tasks.md defines each figure."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import get_args

import numpy as np

from apovae_core.errors import require_between
from apovae_core.evaluation.figures import CONTEXTS, Figures
from apovae_core.evaluation.sentence_bleu import Formula, Words, ngrams, sentence_bleu
from apovae_core.evaluation.word_vectors import Vectors, read_vectors, similarities
from apovae_core.explore.replies import replies_to
from apovae_core.model.model import Model
from apovae_core.progress import Progress, in_chunks
from apovae_core.text import tokens
from apovae_core.text.content import content_words, plain_words
from apovae_core.text.examples import Examples, Given

_REPLIES, _LONGEST, _END = 10, 40, "</s>"
_SIMILARITIES = ("bow_average", "bow_extrema", "bow_greedy")
_BLEU_PREFIXES = {"old": "bleu", "new": "new_bleu"}
_RETRIEVED_AT_ONCE = 100

_Scores = dict[str, float]


@dataclass(frozen=True)
class DialogueExam:
    everything: Examples
    training: Examples  # for the baselines, and to tell which dialogues a model has seen
    vectors: Path | None = None
    contexts: int = CONTEXTS

    def __post_init__(self) -> None:
        require_between("contexts", self.contexts, 1, 10**7)
        if self.vectors:
            read_vectors(self.vectors, {w for text in self.test.texts for w in _tokens(text)})

    @cached_property
    def _places(self) -> list[int]:
        answers = [i for i, given in enumerate(self.everything.givens) if given.context]
        return random.Random(0).sample(answers, min(len(answers), self.contexts))

    @cached_property
    def test(self) -> Examples:
        """A random sample, in random order, of the turns that answer another."""
        return self.everything.take(self._places)

    @property
    def baselines(self) -> tuple[str, ...]:
        return ("random", "retrieval") if self.training else ()

    def figures(self, model: Model, progress: Progress) -> Figures:
        numbered = in_chunks(list(enumerate(self.test.givens)), 1, progress, "Replying")
        return self._score([replies_to(model, g, _REPLIES, i).texts for ((i, g),) in numbered])

    def baseline(self, name: str) -> Figures:
        """`random` training replies, or by `retrieval`: TF-IDF on the last turn."""
        pool = self.training.take(i for i, g in enumerate(self.training.givens) if g.context)
        chooser = random.Random(0)
        if name == "random":
            return self._score([chooser.choices(pool.texts, k=_REPLIES) for _ in self.test.texts])
        return self._score(_retrieved(pool, self.test.givens))

    def _score(self, replies: list[list[str]]) -> Figures:
        said = {w for group in (*replies, self.test.texts) for text in group for w in _tokens(text)}
        vectors = read_vectors(self.vectors, said) if self.vectors else None
        others = [*replies[1:], replies[0]]  # the order is random, so these answer other contexts
        scores = [
            _context_scores(truth, own, other, vectors)
            for truth, own, other in zip(self.test.texts, replies, others, strict=True)
        ]
        figures = _summary(scores)
        unseen = [
            s for s, place in zip(scores, self._places, strict=True) if place not in self._seen
        ]
        if 0 < len(unseen) < len(scores):
            figures |= {f"unseen_{name}": value for name, value in _summary(unseen).items()}
        return figures

    @cached_property
    def _seen(self) -> set[int]:
        """The places of the turns of dialogues that the training text has too."""
        known = {_whole(self.training, places) for places in self.training.dialogues()}
        repeated = (d for d in self.everything.dialogues() if _whole(self.everything, d) in known)
        return {place for places in repeated for place in places}


def distinct(replies: Sequence[Words], order: int) -> float:
    """Different n-grams over all n-grams."""
    found = [gram for reply in replies for gram in ngrams(reply, order)]
    return len(set(found)) / len(found) if found else 0.0


def _tokens(text: str) -> list[str]:
    return tokens.split(text.lower())[:_LONGEST]


def _whole(examples: Examples, places: range) -> str:
    """Its letters and digits, since a repeat may be spaced or punctuated otherwise."""
    text = "".join(examples.texts[places.start : places.stop])
    return "".join(filter(str.isalnum, text.casefold()))


def _context_scores(
    truth: str, replies: list[str], others: list[str], vectors: Vectors | None
) -> _Scores:
    wanted, written, scores = _tokens(truth), list(map(_tokens, replies)), _Scores()
    for formula in get_args(Formula):
        each = [sentence_bleu([*words, _END], [*wanted, _END], formula) for words in written]
        prefix = _BLEU_PREFIXES[formula]
        scores[f"{prefix}_recall"], scores[f"{prefix}_precision"] = max(each), fmean(each)
    if vectors:
        best = np.max([similarities(words, wanted, vectors) for words in written], 0)
        scores |= zip(_SIMILARITIES, best.tolist(), strict=True)
    for order in (1, 2):
        scores[f"intra_dist{order}"] = fmean(distinct([words], order) for words in written)
        scores[f"inter_dist{order}"] = distinct(written, order)
    scores["inter_dist2_words"] = distinct(list(map(plain_words, replies)), 2)
    scores["reply_length"] = fmean(map(len, written))
    if content := content_words(truth):
        for name, group in (("content", replies), ("content_elsewhere", others)):
            scores[name] = max(len(content & content_words(t)) for t in group) / len(content)
    for order in (1, 2, 3, 4):  # as the annealing paper has them: five replies, and no end token
        each = [sentence_bleu(words, wanted, "old", order, smoothed=4) for words in written[::2]]
        scores[f"b{order}_precision"], scores[f"b{order}_recall"] = fmean(each), max(each)
    return scores


def _summary(scores: list[_Scores]) -> Figures:
    names = max(scores, key=len)
    means = {name: fmean(each[name] for each in scores if name in each) for name in names}
    figures: Figures = {"contexts": len(scores)}
    for name, mean in means.items():
        figures[name] = mean
        prefix, _, part = name.rpartition("_")
        if part == "precision" and prefix in _BLEU_PREFIXES.values():
            figures[f"{prefix}_f1"] = harmonic_mean([means[f"{prefix}_recall"], mean])
        elif name == "content_elsewhere":
            figures["content_ratio"] = means["content"] / mean if mean else None
    return figures | {name: None for name in _SIMILARITIES if name not in figures}


def _retrieved(pool: Examples, givens: Sequence[Given]) -> list[list[str]]:
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

    features = TfidfVectorizer(tokenizer=_tokens, token_pattern=None, sublinear_tf=True)
    known = features.fit_transform([given.context[-1].text for given in pool.givens])
    asked = features.transform([given.context[-1].text for given in givens])
    replies = []
    for start in range(0, len(givens), _RETRIEVED_AT_ONCE):
        nearness = (asked[start : start + _RETRIEVED_AT_ONCE] @ known.T).toarray()
        for row in np.argsort(-nearness, axis=1, kind="stable")[:, :_REPLIES]:
            replies.append([pool.texts[i] for i in row])
    return replies
