"""Prints what a model writes, for reading, since no figure can tell whether it is good English.

python benchmarks/texts.py rays captions held-out.txt         fifty rays
python benchmarks/texts.py geodesics captions held-out.txt    twenty of 500 paths, and their figures
python benchmarks/texts.py map captions                       a hundred of the opening map's samples
python benchmarks/texts.py replies dailydialog test.txt       a random reply to each of fifty turns
"""

import argparse
import random
import statistics

import apovae_core
from apovae_core.evaluation.dialogue import DialogueExam
from apovae_core.evaluation.hierarchy import is_broken, ray_sources
from apovae_core.explore.opening import read_opening_map
from apovae_core.explore.replies import replies_to
from apovae_core.sources import examples_of
from apovae_core.text.examples import Examples
from apovae_core.text.reading import read_file

PAIRS = 500


def print_steps(heading: str, steps: list[str]) -> None:
    """A sentence that several steps share is printed once, with their number."""
    print(heading)
    for text in dict.fromkeys(steps):
        print(f"    {steps.count(text)}  {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Print a seeded sample of a model's writing.")
    parser.add_argument("what", choices=["rays", "geodesics", "map", "replies"])
    parser.add_argument("model")
    parser.add_argument("file", nargs="?")
    parser.add_argument("-n", type=int, help="how many to print")
    arguments = parser.parse_args()
    model = apovae_core.load(arguments.model)
    if arguments.what == "map":
        print(*random.Random(0).sample(read_opening_map(model).texts, arguments.n or 100), sep="\n")
        return

    if arguments.what == "replies":
        turns = examples_of(read_file(arguments.file), "dialogue")
        givens = DialogueExam(turns, Examples([]), None, arguments.n or 50).test.givens
        for number, given in enumerate(givens):
            reply = random.Random(number).choice(replies_to(model, given, 10, number).texts)
            print(given.context[-1].text, f"    {reply}", sep="\n")
        return

    texts = apovae_core.read(arguments.file)["text"].tolist()
    sources = [texts[row] for row in ray_sources(texts)]
    if arguments.what == "rays":
        for source in sources[: arguments.n or 50]:
            print_steps(source, apovae_core.ray(model, source)["text"].tolist())
        return

    pairs = list(zip(sources[::2], sources[1::2], strict=False))[:PAIRS]
    paths = [apovae_core.interpolate(model, *pair)["text"].tolist() for pair in pairs]
    for pair, path in list(zip(pairs, paths, strict=True))[: arguments.n or 20]:
        print_steps("  to  ".join(pair), path)
    distinct = statistics.mean(len(set(path)) for path in paths)
    broken = statistics.mean(is_broken(step) for path in paths for step in path)
    print(f"{len(paths)} pairs: {distinct:.2f} different sentences in nine, {broken:.3f} broken")


if __name__ == "__main__":
    main()
