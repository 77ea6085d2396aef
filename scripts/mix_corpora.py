"""Writes a balanced mix of English sentences, tokenised, for the `general` model.

    python scripts/mix_corpora.py --each 50000 captions.txt reviews.tsv dialogues.txt > mix.txt

A line may be a sentence, a paragraph or a dialogue whose turns are joined by __eou__.
"""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from apovae_core.text import tokens
from apovae_core.text.reading import ReadOptions, read_file

_SHORTEST, _LONGEST = 4, 36  # tokens
_LONGEST_UNCLOSED = 16  # speech is transcribed without marks, and its long turns run on
_BREAK = re.compile(r" __eou__ |(?<=[.?!]) +")
_PLAIN_TOKEN = re.compile(r"[a-z0-9']+|[,.?!$%-]")  # so no mask such as _UNK, and no markup
_FILLERS = {"uh", "um", "huh", "hum", "hm"}


def clean_sentences(line: str) -> Iterator[str]:
    for sentence in _BREAK.split(line):
        words, closed = tokens.split(sentence.lower()), sentence.endswith((".", "?", "!"))
        fits = _SHORTEST <= len(words) <= (_LONGEST if closed else _LONGEST_UNCLOSED)
        stumbles = _FILLERS.intersection(words) or any(a == b for a, b in pairwise(words))
        if fits and words[0].isalnum() and all(map(_PLAIN_TOKEN.fullmatch, words)) and not stumbles:
            yield " ".join(tokens.split(sentence) + ["."] * (not closed))


def main() -> None:
    parser = argparse.ArgumentParser(description="Mix corpora in equal parts.")
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--each", type=int, required=True, help="the most sentences of a corpus")
    parser.add_argument("--without", type=Path, help="sentences to leave out, one a line")
    arguments = parser.parse_args()
    taken = set(read_file(arguments.without, ReadOptions()).texts if arguments.without else ())
    chance, mix = random.Random(0), []
    for path in arguments.corpora:
        lines = read_file(path, ReadOptions()).texts
        found = sorted({each for line in lines for each in clean_sentences(line)} - taken)
        chosen = chance.sample(found, min(arguments.each, len(found)))
        print(f"{path}: {len(chosen):,} of {len(found):,}", file=sys.stderr)
        taken.update(chosen)
        mix += chosen
    chance.shuffle(mix)
    sys.stdout.buffer.writelines(f"{sentence}\n".encode() for sentence in mix)


if __name__ == "__main__":
    main()
