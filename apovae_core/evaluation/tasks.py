"""The exam that belongs to a task."""

from pathlib import Path

from apovae_core.evaluation.dialogue import DialogueExam
from apovae_core.evaluation.transfer import TransferExam
from apovae_core.sources import rewrites_of
from apovae_core.text.examples import Examples, Task
from apovae_core.text.reading import Reading

TaskExam = TransferExam | DialogueExam


def exam_for(
    task: Task,
    test: Examples,
    training: Examples,
    file: Reading | None,
    vectors: str | None,
    contexts: int,
    strength: float | None = None,
) -> TaskExam | None:
    """`file` is the test's, which may have people's rewrites too."""
    if task == "transfer":
        return TransferExam(test, training, rewrites_of(file) if file else (), strength)
    if task == "dialogue":
        return DialogueExam(test, training, Path(vectors) if vectors else None, contexts)
    return None
