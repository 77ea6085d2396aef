"""Writes (specific, general) sentence pairs for `apovae train --pairs` by pruning parses.

    pip install spacy && python -m spacy download en_core_web_md
    python scripts/make_pairs.py train.txt --entailments snli.tsv > pairs.tsv

Only training sees the parser. docs/method.md says what the pairs are for.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from ancestors.captions import caption_ancestors
from ancestors.lexicon import Usage
from ancestors.parsing import Word, parse
from ancestors.prose import prose_ancestors


def pruned_pairs(
    sentences: list[str], parses: list[list[Word]], is_prose: bool
) -> Iterator[tuple[str, str]]:
    usage, ancestors = Usage(parses, is_prose), prose_ancestors if is_prose else caption_ancestors
    for sentence, words in zip(sentences, parses, strict=True):
        for ancestor in ancestors(words, usage):
            yield sentence, ancestor


def entailed_pairs(path: Path) -> Iterator[tuple[str, str]]:
    for row in path.read_text(encoding="utf-8").splitlines():
        premise, hypothesis, label, *_ = row.split("\t")
        if label == "entailment":
            yield premise, hypothesis


def main() -> None:
    parser = argparse.ArgumentParser(description="Prune sentences into more general ones.")
    parser.add_argument("sentences", type=Path, help="tokenised, one a line")
    parser.add_argument("--prose", action="store_true", help="they are not all captions")
    parser.add_argument("--entailments", type=Path, help="premise, hypothesis and label, with tabs")
    arguments = parser.parse_args()
    sentences = arguments.sentences.read_text(encoding="utf-8").splitlines()
    pairs = [("premise", "hypothesis")]
    pairs += pruned_pairs(sentences, list(parse(sentences)), arguments.prose)
    if arguments.entailments:
        pairs += entailed_pairs(arguments.entailments)
    sys.stdout.buffer.writelines(f"{specific}\t{general}\n".encode() for specific, general in pairs)


if __name__ == "__main__":
    main()
