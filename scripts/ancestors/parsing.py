"""Dependency parses of tokenised sentences, in lower case."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

PARSER = "en_core_web_md"


@dataclass(eq=False)
class Word:
    index: int
    text: str
    tag: str  # Penn Treebank part of speech
    role: str  # dependency label
    head: "Word | None" = None
    children: list["Word"] = field(default_factory=list)

    def having(self, *roles: str) -> list["Word"]:
        return [child for child in self.children if child.role in roles]

    def subtree(self) -> list["Word"]:
        below = [word for child in self.children for word in child.subtree()]
        return sorted([self, *below], key=lambda word: word.index)


def link(rows: Iterable[tuple[str, str, str, int]]) -> list[Word]:
    """Words from (text, tag, role, index of the head); the root is its own head."""
    rows = list(rows)
    words = [Word(index, text, tag, role) for index, (text, tag, role, _) in enumerate(rows)]
    for word, (*_, head) in zip(words, rows, strict=True):
        if head != word.index:
            word.head = words[head]
            words[head].children.append(word)
    return words


def parse(lines: Iterable[str]) -> Iterator[list[Word]]:
    import spacy
    from spacy.tokens import Doc

    parser = spacy.load(PARSER, exclude=["ner", "lemmatizer"])

    def as_one_sentence(line: str) -> Doc:
        # The parser expects a capital and a closing mark.
        first, *rest = line.split()
        words = [first.capitalize(), *rest, *["."] * (rest[-1:] not in (["."], ["?"], ["!"]))]
        return Doc(parser.vocab, words=words, sent_starts=[True] + [False] * (len(words) - 1))

    for doc in parser.pipe(map(as_one_sentence, lines), batch_size=256):
        yield link((token.lower_, token.tag_, token.dep_, token.head.i) for token in doc)
