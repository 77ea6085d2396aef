"""A parsed caption's ancestors: its bare clause, then one phrase more at a time.

there is someone .
there is a man .
a man is riding something .
a man is riding a bike .
a young man is riding a bike .
a young man is riding a bike somewhere .
a young man is riding a bike down the street .    (the caption)
"""

from collections.abc import Iterator

from ancestors import lexicon
from ancestors.lexicon import Usage
from ancestors.parsing import Word
from ancestors.pruning import (
    SUBJECT,
    agree,
    conjunctions,
    first_complement,
    is_place,
    optional_phrases,
    required,
    stand_in,
    write,
)


def caption_ancestors(words: list[Word], usage: Usage) -> list[str]:
    """Ever longer sentences that the caption implies; none where its parse looks wrong."""
    clause = _main_clause(words, usage)
    if clause is None:
        return []
    subject, verb = clause
    _reattach_clothes(words)
    ladder: list[list[str]] = []
    for rung in (*_existentials(subject, usage), *_growth(words, verb, usage)):
        # "a dog runs" says more than "there is a dog", in one word fewer.
        longer = not ladder or len(rung) >= len(ladder[-1]) - 1
        if longer and len(rung) <= len(words) and rung not in ladder:
            ladder.append(rung)
    caption = [word.text for word in words]
    return [" ".join(rung) for rung in ladder if rung != caption]


def _main_clause(words: list[Word], usage: Usage) -> tuple[Word, Word | None] | None:
    """The subject and its verb, which a caption may lack."""
    if words[-1].text != "." or any(_defeats_pruning(word, words) for word in words[:-1]):
        return None
    root = next(word for word in words if word.head is None)
    if any(word.index < root.index for word in root.having("advcl")):
        return None
    verb: Word | None = root
    if root.tag.startswith("NN") and not root.having(*SUBJECT):
        if any(word.tag == "NNS" and usage.is_mostly_verb(word) for word in words):
            return None
        subject = root
        verb = next((word for word in root.having("acl") if word.tag == "VBG"), None)
    elif root.tag.startswith("VB") and not any(word.tag == "TO" for word in root.children):
        subjects = root.having("attr") if root.having("expl") else root.having(*SUBJECT)
        if len(subjects) != 1 or any(word.index < root.index for word in root.having("ccomp")):
            return None
        subject = subjects[0]
    else:
        return None
    # "a dog runs" is sometimes taken for a plural noun.
    singular_article = any(word.text in ("a", "an") for word in subject.children)
    if usage.is_mostly_verb(subject) or (subject.tag == "NNS" and singular_article):
        return None
    return subject, verb


def _defeats_pruning(word: Word, words: list[Word]) -> bool:
    if word.role == "cc" and word.head:
        return all(other.index < word.index for other in word.head.having("conj"))
    if word.role == "appos":
        return words[word.subtree()[0].index - 1].text != ","
    odd_punctuation = not word.text[-1].isalnum() and word.text != ","
    return odd_punctuation or word.role == "dep" or word.text in lexicon.NEGATING


def _reattach_clothes(words: list[Word]) -> None:
    """Mends the parser's commonest slip: "a man in a hat and boots" is not "a man and boots"."""
    human = lexicon.PERSON | lexicon.PEOPLE
    for word in words:
        owner, joins = word.head, conjunctions(word)
        if owner is None or not joins or owner.text not in human or word.text in human:
            continue
        (conjunction,) = joins
        last = words[conjunction.index - 1]
        if word.tag.startswith("NN") and last is not owner and last.tag.startswith("NN"):
            for moved in (conjunction, word):
                owner.children.remove(moved)
                last.children.append(moved)
                moved.head = last


def _existentials(subject: Word, usage: Usage) -> Iterator[list[str]]:
    members = [noun for of in subject.children if of.text == "of" for noun in of.having("pobj")]
    kinds = {word.text for word in (subject, *members)}
    couple = subject.text in lexicon.PERSON and any(
        word.text in lexicon.PERSON | lexicon.PEOPLE for word in subject.having("conj")
    )
    if kinds & lexicon.PEOPLE or couple or subject.text == "they":
        yield ["there", "are", "people", "."]
    elif subject.text in lexicon.PERSON:
        yield ["there", "is", "someone", "."]
    else:
        yield ["there", "is", "something", "."]
    if not subject.tag.startswith("NN") or subject.having("poss") or "some" in subject.text:
        return
    beside = subject.having("det", "predet", "cc", "conj", "punct")
    phrase = [w for w in required(subject, usage) if not any(w in b.subtree() for b in beside)]
    plural = subject.tag.endswith("S") or subject.text == "people"
    uncounted = [word for word in phrase if word not in subject.having("nummod")]
    for noun_phrase in (uncounted, phrase) if plural else (uncounted,):
        article = ["a"] * (not plural and usage.is_countable(subject))
        texts = [word.text for word in noun_phrase]
        yield agree(["there", "are" if plural else "is", *article, *texts, "."])


def _growth(words: list[Word], verb: Word | None, usage: Usage) -> Iterator[list[str]]:
    root = next(word for word in words if word.head is None)
    complement = first_complement(verb) if verb else None
    waiting = list(optional_phrases(root, usage))
    waiting.sort(key=lambda head: (head is not verb, head is not complement))
    kept = set(required(root, usage))
    vague = [head for word in words if word.tag.startswith("VB") for head in _vague_parts(word)]

    def reveal(added: set[Word]) -> Iterator[list[str]]:
        last = max((word for word in added if word.role != "punct"), key=lambda word: word.index)
        for head in vague:
            vaguer = stand_in(head) if head in added and last in head.subtree() else []
            if vaguer and vaguer[-1].startswith("some"):
                yield write(words, kept - set(head.subtree()), {head: vaguer})
                break
        yield write(words, kept, {})

    if verb is root:
        yield from reveal(kept)
    for head in waiting:
        added = set(required(head, usage)) | conjunctions(head)
        kept |= added
        yield from reveal(added)


def _vague_parts(verb: Word) -> list[Word]:
    """What may first appear as "something" or "somewhere": the verb's object and phrases."""
    following = [word for word in verb.children if word.index > verb.index]
    phrases = [word for word in following if word.role == "prep" or word.text == "next"]
    objects = verb.having("dobj")[:1]
    # In "holding a sign in the park" the parser may give the phrase to either word.
    places = [word for noun in objects for word in noun.having("prep") if is_place(word)]
    return [*objects, *places, *(phrases if verb.tag != "VBN" else [])]
