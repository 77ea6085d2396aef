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

SUBJECT = ("nsubj", "nsubjpass")
COMPLEMENT = ("dobj", "attr", "acomp", "xcomp", "ccomp", "oprd", "prep", "agent", "advmod")
MODIFIER = ("prep", "agent", "acl", "relcl", "appos", "advcl", "advmod", "npadvmod")


def ancestors(words: list[Word], usage: Usage) -> list[str]:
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
    if any(_defeats_pruning(word, words) for word in words[:-1]):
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
        owner, joins = word.head, _conjunctions(word)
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
    phrase = [w for w in _required(subject, usage) if not any(w in b.subtree() for b in beside)]
    plural = subject.tag.endswith("S") or subject.text == "people"
    uncounted = [word for word in phrase if word not in subject.having("nummod")]
    for noun_phrase in (uncounted, phrase) if plural else (uncounted,):
        article = ["a"] * (not plural and usage.is_countable(subject))
        texts = [word.text for word in noun_phrase]
        yield _agree(["there", "are" if plural else "is", *article, *texts, "."])


def _growth(words: list[Word], verb: Word | None, usage: Usage) -> Iterator[list[str]]:
    root = next(word for word in words if word.head is None)
    complement = _first_complement(verb) if verb else None
    waiting = list(_optional_phrases(root, usage))
    waiting.sort(key=lambda head: (head is not verb, head is not complement))
    kept = set(_required(root, usage))
    vague = [head for word in words if word.tag.startswith("VB") for head in _vague_parts(word)]

    def reveal(added: set[Word]) -> Iterator[list[str]]:
        last = max((word for word in added if word.role != "punct"), key=lambda word: word.index)
        for head in vague:
            stand_in = _stand_in(head) if head in added and last in head.subtree() else []
            if stand_in and stand_in[-1].startswith("some"):
                yield _write(words, kept - set(head.subtree()), {head: stand_in})
                break
        yield _write(words, kept, {})

    if verb is root:
        yield from reveal(kept)
    for head in waiting:
        added = set(_required(head, usage)) | _conjunctions(head)
        kept |= added
        yield from reveal(added)


def _vague_parts(verb: Word) -> list[Word]:
    """What may first appear as "something" or "somewhere": the verb's object and phrases."""
    following = [word for word in verb.children if word.index > verb.index]
    phrases = [word for word in following if word.role == "prep" or word.text == "next"]
    objects = verb.having("dobj")[:1]
    # In "holding a sign in the park" the parser may give the phrase to either word.
    places = [word for noun in objects for word in noun.having("prep") if _is_place(word)]
    return [*objects, *places, *(phrases if verb.tag != "VBN" else [])]


def _is_place(preposition: Word) -> bool:
    nouns = {word.text for word in preposition.having("pobj")}
    return preposition.text in lexicon.LOCATIVES and bool(nouns & lexicon.PLACE)


def _optional_phrases(head: Word, usage: Usage) -> Iterator[Word]:
    """In reading order, but a phrase before its own parts, and opening phrases last."""
    first = head.having(*SUBJECT)[:1] if head.head is None else []
    for child in sorted(head.children, key=lambda word: any(word.index < s.index for s in first)):
        if _is_optional(child, usage):
            yield child
        if not _is_sealed(child):
            yield from _optional_phrases(child, usage)


def _required(head: Word, usage: Usage) -> list[Word]:
    """The head with the words that it cannot do without."""
    if _is_sealed(head):
        return head.subtree()
    optional = [child for child in head.children if _is_optional(child, usage)]
    skipped = {*optional, *(word for child in optional for word in _conjunctions(child))}
    below = [w for child in head.children if child not in skipped for w in _required(child, usage)]
    return sorted([head, *below], key=lambda word: word.index)


def _is_sealed(word: Word) -> bool:
    inside_noun_phrase = word.role in ("amod", "compound", "nmod", "nummod", "poss")
    return inside_noun_phrase or word.text in ("without", "between", "one")


def _is_optional(word: Word, usage: Usage) -> bool:
    head = word.head
    if head is None:
        return False
    if word.role == "conj":
        return _is_optional_conjunct(word, head)
    if head.tag.startswith("VB"):
        if word is _first_complement(head):
            is_main = head.head is None or head.head.head is None
            plain = word.role in ("dobj", "prep", "advmod", "xcomp") and not head.having("prt")
            return is_main and plain and usage.can_stand_alone(head)
        if word.role == "prep" and head.text in lexicon.TWO_PLACE_VERBS:
            return False
        return word.role in MODIFIER and word.text != "of" and word.tag != "WRB"
    if head.tag.startswith(("NN", "CD", "PRP")):
        if word.role == "compound":
            kind = word.text not in lexicon.BINDING_ADJECTIVES and word.tag == "NN"
            return kind and len(head.having("compound")) == 1 and usage.is_whole_alone(head)
        if word.role == "amod":
            closest = word is head.having("amod", "compound")[-1]
            bound = word.text in lexicon.BINDING_ADJECTIVES or word.tag == "JJS"
            return not (bound or head.having("nmod") or (closest and usage.needs_adjective(head)))
        trails = word.role in MODIFIER and word.index > head.index and word.text != "of"
        return trails and not _completes_with_phrase(word, head)
    return False


def _completes_with_phrase(word: Word, noun: Word) -> bool:
    """As in "with his arms raised" and "with trees behind her"."""
    if noun.head is None or noun.head.text != "with":
        return False
    places = word.having("pobj")
    relative = any(p.tag == "PRP" or p.text in ("background", "distance", "front") for p in places)
    return word.role != "prep" or bool(noun.having("poss")) or relative


def _is_optional_conjunct(word: Word, head: Word) -> bool:
    joins = [conjunction.text for conjunction in _conjunctions(word)]
    mid_list = head.role == "conj" and not _conjunctions(head)
    # Half a subject would no longer agree with its verb; half of "black and white" is false.
    if mid_list or "or" in joins or (head.role in (*SUBJECT, "ROOT") and head.tag.startswith("NN")):
        return False
    return head.tag.startswith(("NN", "VB")) and not head.having("preconj")


def _conjunctions(word: Word) -> set[Word]:
    """The "and" that introduces a conjunct."""
    if word.role != "conj" or word.head is None:
        return set()
    before = [child for child in word.head.having("cc", "conj") if child.index < word.index]
    return {child for child in before[-1:] if child.role == "cc"}


def _first_complement(verb: Word) -> Word | None:
    following = [word for word in verb.having(*COMPLEMENT) if word.index > verb.index]
    substantial = [word for word in following if word.role != "advmod"]
    clauses = verb.having("advcl") if verb.text in lexicon.INCOMPLETE_VERBS else []
    return next(iter(verb.having("attr", "acomp") or substantial or clauses or following), None)


def _stand_in(head: Word) -> list[str]:
    """Vaguer words for an object or a prepositional phrase, where English has some."""
    assert head.head is not None
    verb = head.head
    if head.role == "dobj":
        idiom = verb.text in lexicon.LIGHT_VERBS or head.having("poss") or verb.having("dative")
        return [] if idiom or not head.tag.startswith("NN") else [_pronoun(head)]
    phrase = head.subtree()
    for fixed in (["in", "front", "of"], ["next", "to"], ["on", "top", "of"], ["out", "of"]):
        if [word.text for word in phrase[: len(fixed)]] == fixed:
            return [*fixed, *map(_pronoun, phrase[len(fixed) - 1].having("pobj")[:1])]
    objects = head.having("pobj") if head.role == "prep" else []
    if not objects or not objects[0].tag.startswith("NN"):
        return []
    if _is_place(head):
        return [] if verb.text.startswith(("look", "star", "gaz", "point")) else ["somewhere"]
    if head.text in lexicon.RELATIONS and objects[0].text not in lexicon.TIME_OR_MANNER:
        return [head.text, _pronoun(objects[0])]
    return []


def _pronoun(noun: Word) -> str:
    members = [word.text for of in noun.children if of.text == "of" for word in of.having("pobj")]
    human = {noun.text, *members} & (lexicon.PERSON | lexicon.PEOPLE)
    return "someone" if human else "something"


def _write(words: list[Word], kept: set[Word], stand_ins: dict[Word, list[str]]) -> list[str]:
    written: list[str] = []
    open_comma = False
    for word in words[:-1]:
        if word.text == ",":
            before, after = words[word.index - 1], words[word.index + 1]
            goes_on = after in kept or (after.role == "amod" and before not in kept)
            open_comma = goes_on and after.text != "." and (before in kept or open_comma)
            written += [","] * open_comma
        elif word in stand_ins:
            written += stand_ins[word]
        elif word in kept:
            written.append(word.text)
    while written[-1] == ",":
        written.pop()
    return _agree([*written, "."])


def _agree(tokens: list[str]) -> list[str]:
    """Chooses between "a" and "an" again, since the next word may have changed."""
    agreed = list(tokens)
    for index, following in enumerate(tokens[1:]):
        if tokens[index] in ("a", "an"):
            consonant_sound = following.startswith(("uni", "use", "ute", "uk", "eu", "one"))
            agreed[index] = "an" if following[0] in "aeiou" and not consonant_sound else "a"
    return agreed
