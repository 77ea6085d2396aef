"""A transfer model's accuracy against its BLEU, as its strength rises; see docs/results-tasks.md.

`--judge` names a sentiment classifier on Hugging Face, as a second opinion that shares nothing
with the model. That needs `pip install transformers`, and downloads the classifier.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from matplotlib import rc_context
from matplotlib.figure import Figure

import apovae_core
from apovae_core.evaluation.figures import Figures
from apovae_core.evaluation.transfer import TransferExam
from apovae_core.figures.colouring import OKABE_ITO
from apovae_core.progress import silent
from apovae_core.sources import examples_of, rewrites_of
from apovae_core.text.reading import read_file


def second_accuracy(judge: str, outputs: Sequence[str], exam: TransferExam) -> float:
    """Of two labels, the other one is wanted."""
    from transformers import pipeline

    verdicts = pipeline("text-classification", judge)(list(outputs), batch_size=8)
    pairs = zip(verdicts, exam.test.givens, strict=True)
    return 100 * fmean(verdict["label"].lower() != given.label for verdict, given in pairs)


def draw(curve: dict[float, Figures], others: dict[str, Figures], path: Path) -> None:
    figure = Figure((6, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel="Self-BLEU: how much of the sentence is kept", xlim=(-3, 103), ylim=(-3, 103))
    axes.set_ylabel("Accuracy: % that reach the label")
    axes.fill_between([45, 103], 85, 103, color="0.92", linewidth=0, label="Our target")

    def values(name: str, rows: Sequence[Figures]) -> list[float]:
        return [float(row[name] or 0) for row in rows]

    def mark(text: str, row: Figures, offset: tuple[int, int], **style: str) -> None:
        place = values("self_bleu", [row])[0], values("acc", [row])[0]
        axes.annotate(text, place, offset, textcoords="offset points", fontsize=8, **style)  # type: ignore[arg-type]

    rows = list(curve.values())
    for name, title, style, colour in (
        ("acc", "By strength", "o-", OKABE_ITO[0]),
        ("acc_second", "The same, by the second judge", "s--", OKABE_ITO[1]),
    ):
        if name in rows[0]:
            axes.plot(
                values("self_bleu", rows), values(name, rows), style, c=colour, ms=4, label=title
            )
    for strength, row in curve.items():
        mark(f"{strength:g}", row, (3, 4))
    for name, row in others.items():
        axes.plot(values("self_bleu", [row]), values("acc", [row]), "D", c="0.3", ms=4)
        mark(
            name,
            row,
            (-5, 0) if name == "copy" else (5, 0),
            ha="right" if name == "copy" else "left",
        )
    axes.legend(loc="lower left", frameon=False, fontsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "apovae"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("file")
    parser.add_argument("--reference", required=True, help="Labelled text for the first judge.")
    parser.add_argument("--strengths", default="0,1,2,3,5,8")
    parser.add_argument("--beside", action="append", default=[], metavar="NAME=MODEL")
    parser.add_argument("--judge")
    parser.add_argument("--out", type=Path, required=True, help="An SVG or PNG file.")
    given = parser.parse_args()
    reading, training = read_file(given.file), examples_of(read_file(given.reference), "transfer")
    exam = TransferExam(examples_of(reading, "transfer"), training, rewrites_of(reading))

    def measured(name: str, outputs: Sequence[str]) -> Figures:
        figures = exam.score(outputs)
        if given.judge:
            figures["acc_second"] = second_accuracy(given.judge, outputs, exam)
        print(json.dumps({"system": name, **figures}), flush=True)
        return figures

    model, curve = apovae_core.load(given.model), {}
    for strength in map(float, given.strengths.split(",")):
        curve[strength] = measured(f"strength {strength:g}", exam.outputs(model, strength, silent))
    others = {name: measured(name, exam.trivial_outputs(name)) for name in exam.baselines}
    for name, _, folder in (each.partition("=") for each in given.beside):
        others[name] = measured(name, exam.outputs(apovae_core.load(folder), None, silent))
    draw(curve, others, given.out)


if __name__ == "__main__":
    main()
