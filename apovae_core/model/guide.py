"""Steers a beam toward a label, by the evidence in the words written so far."""

from torch import Tensor


class Guide:
    """A bag-of-words classifier's log-probability of the label, times a strength."""

    def __init__(self, evidence: Tensor, words: Tensor, label: int, strength: float) -> None:
        """`evidence` is (vocabulary, labels), and `words` (rows, choices)."""
        self._label, self._strength = label, strength
        self._choices = evidence[words]
        self._so_far = evidence.new_zeros(len(words), evidence.shape[1])

    def bonuses(self) -> Tensor:
        """(rows, choices), never above 0: for the whole sentence, with each next word."""
        logits = self._so_far[:, None] + self._choices
        return self._strength * (logits[..., self._label] - logits.logsumexp(-1))

    def write(self, parents: Tensor, columns: Tensor) -> None:
        self._so_far = self._so_far[parents] + self._choices[parents, columns]
        if len(parents) < len(self._choices):  # some points are finished
            self._choices = self._choices[parents]
