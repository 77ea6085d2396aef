"""Writes (specific, general) sentence pairs for `apovae train --pairs` by pruning parsed captions.

    pip install spacy && python -m spacy download en_core_web_md
    python scripts/make_pairs.py train.txt --entailments snli.tsv > pairs.tsv

Only training sees the parser. docs/method.md says what the pairs are for.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from ancestors.lexicon import Usage
from ancestors.parsing import Word, parse
from ancestors.pruning import ancestors


def pruned_pairs(captions: list[str], parses: list[list[Word]]) -> Iterator[tuple[str, str]]:
    usage = Usage(parses)
    for caption, words in zip(captions, parses, strict=True):
        for ancestor in ancestors(words, usage):
            yield caption, ancestor


def entailed_pairs(path: Path) -> Iterator[tuple[str, str]]:
    for row in path.read_text(encoding="utf-8").splitlines():
        premise, hypothesis, label, *_ = row.split("\t")
        if label == "entailment":
            yield premise, hypothesis


def main() -> None:
    parser = argparse.ArgumentParser(description="Prune captions into more general sentences.")
    parser.add_argument("captions", type=Path, help="lower-cased and tokenised, one a line")
    parser.add_argument("--entailments", type=Path, help="premise, hypothesis and label, with tabs")
    arguments = parser.parse_args()
    captions = arguments.captions.read_text(encoding="utf-8").splitlines()
    pairs = [("premise", "hypothesis"), *pruned_pairs(captions, list(parse(captions)))]
    if arguments.entailments:
        pairs += entailed_pairs(arguments.entailments)
    sys.stdout.buffer.writelines(f"{specific}\t{general}\n".encode() for specific, general in pairs)


if __name__ == "__main__":
    main()
