"""Which phrases of a parse can be dropped or made vaguer, and how what is left is written."""

from collections.abc import Iterator

from ancestors import lexicon
from ancestors.lexicon import Usage
from ancestors.parsing import Word

SUBJECT = ("nsubj", "nsubjpass")
COMPLEMENT = ("dobj", "attr", "acomp", "xcomp", "ccomp", "oprd", "prep", "agent", "advmod")
MODIFIER = ("prep", "agent", "acl", "relcl", "appos", "advcl", "advmod", "npadvmod")


def is_place(preposition: Word) -> bool:
    nouns = {word.text for word in preposition.having("pobj")}
    return preposition.text in lexicon.LOCATIVES and bool(nouns & lexicon.PLACE)


def optional_phrases(head: Word, usage: Usage) -> Iterator[Word]:
    """In reading order, but a phrase before its own parts, and opening phrases last."""
    first = head.having(*SUBJECT)[:1] if head.head is None else []
    for child in sorted(head.children, key=lambda word: any(word.index < s.index for s in first)):
        if _is_optional(child, usage):
            yield child
        if not _is_sealed(child):
            yield from optional_phrases(child, usage)


def required(head: Word, usage: Usage) -> list[Word]:
    """The head with the words that it cannot do without."""
    if _is_sealed(head):
        return head.subtree()
    optional = [child for child in head.children if _is_optional(child, usage)]
    skipped = {*optional, *(word for child in optional for word in conjunctions(child))}
    below = [w for child in head.children if child not in skipped for w in required(child, usage)]
    return sorted([head, *below], key=lambda word: word.index)


def _is_sealed(word: Word) -> bool:
    inside_noun_phrase = word.role in ("amod", "compound", "nmod", "nummod", "poss")
    return inside_noun_phrase or word.text in ("without", "between", "one")


def _is_optional(word: Word, usage: Usage) -> bool:
    head = word.head
    if head is None:
        return False
    if word.role == "conj":
        return _is_optional_conjunct(word, head, usage)
    if usage.is_prose and _is_aside(word, head):
        return True
    if head.tag.startswith("VB"):
        if word is first_complement(head):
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


def _is_aside(word: Word, head: Word) -> bool:
    """What captions lack: "well," an opening "but", "very", and a clause run on before this one."""
    opens = word.index < head.index and word.role in ("cc", "ccomp") and head.head is None
    grades = head.tag in ("JJ", "RB") and word.text in lexicon.INTENSIFIERS
    explains = head.text in lexicon.FEELINGS and word.role in ("prep", "xcomp", "ccomp")
    return opens or grades or explains or word.role in ("intj", "parataxis")


def _completes_with_phrase(word: Word, noun: Word) -> bool:
    """As in "with his arms raised" and "with trees behind her"."""
    if noun.head is None or noun.head.text != "with":
        return False
    places = word.having("pobj")
    relative = any(p.tag == "PRP" or p.text in ("background", "distance", "front") for p in places)
    return word.role != "prep" or bool(noun.having("poss")) or relative


def _is_optional_conjunct(word: Word, head: Word, usage: Usage) -> bool:
    joins = [conjunction.text for conjunction in conjunctions(word)]
    mid_list = head.role == "conj" and not conjunctions(head)
    # Half a subject would no longer agree with its verb; half of "black and white" is false.
    if mid_list or "or" in joins or (head.role in (*SUBJECT, "ROOT") and head.tag.startswith("NN")):
        return False
    whole = head.tag.startswith(("NN", "VB")) or (usage.is_prose and head.role == "acomp")
    return whole and not head.having("preconj")


def conjunctions(word: Word) -> set[Word]:
    """The "and" that introduces a conjunct."""
    if word.role != "conj" or word.head is None:
        return set()
    before = [child for child in word.head.having("cc", "conj") if child.index < word.index]
    return {child for child in before[-1:] if child.role == "cc"}


def first_complement(verb: Word) -> Word | None:
    following = [word for word in verb.having(*COMPLEMENT) if word.index > verb.index]
    substantial = [word for word in following if word.role != "advmod"]
    clauses = verb.having("advcl") if verb.text in lexicon.INCOMPLETE_VERBS else []
    return next(iter(verb.having("attr", "acomp") or substantial or clauses or following), None)


def stand_in(head: Word) -> list[str]:
    """Vaguer words for an object or a prepositional phrase, where English has some."""
    assert head.head is not None
    verb = head.head
    if head.role == "dobj":
        idiom = verb.text in lexicon.LIGHT_VERBS or head.having("poss") or verb.having("dative")
        return [] if idiom or not head.tag.startswith("NN") else [pronoun(head)]
    phrase = head.subtree()
    for fixed in (["in", "front", "of"], ["next", "to"], ["on", "top", "of"], ["out", "of"]):
        if [word.text for word in phrase[: len(fixed)]] == fixed:
            return [*fixed, *map(pronoun, phrase[len(fixed) - 1].having("pobj")[:1])]
    objects = head.having("pobj") if head.role == "prep" else []
    if not objects or not objects[0].tag.startswith("NN"):
        return []
    if is_place(head):
        return [] if verb.text.startswith(("look", "star", "gaz", "point")) else ["somewhere"]
    if head.text in lexicon.RELATIONS and objects[0].text not in lexicon.TIME_OR_MANNER:
        return [head.text, pronoun(objects[0])]
    return []


def pronoun(noun: Word) -> str:
    members = [word.text for of in noun.children if of.text == "of" for word in of.having("pobj")]
    human = {noun.text, *members} & (lexicon.PERSON | lexicon.PEOPLE)
    return "someone" if human else "something"


def write(words: list[Word], kept: set[Word], stand_ins: dict[Word, list[str]]) -> list[str]:
    written: list[str] = []
    open_comma = False
    for word in words[:-1]:
        if word.text == ",":
            before, after = words[word.index - 1], words[word.index + 1]
            goes_on = after in kept or (after.role == "amod" and before not in kept)
            open_comma = goes_on and after.text != "." and (before in kept or open_comma)
            written += [","] * (open_comma and written[-1:] not in ([], [","]))
        elif word in stand_ins:
            written += stand_ins[word]
        elif word in kept:
            written.append(word.text)
    while written[-1] == ",":
        written.pop()
    return agree([*written, words[-1].text])


def agree(tokens: list[str]) -> list[str]:
    """Chooses between "a" and "an" again, since the next word may have changed."""
    agreed = list(tokens)
    for index, following in enumerate(tokens[1:]):
        if tokens[index] in ("a", "an"):
            consonant_sound = following.startswith(("uni", "use", "ute", "uk", "eu", "one"))
            agreed[index] = "an" if following[0] in "aeiou" and not consonant_sound else "a"
    return agreed
