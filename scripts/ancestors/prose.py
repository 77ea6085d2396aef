"""Any English sentence's ancestors: its clause with pronouns, then one phrase more at a time.

it was good .
the soup was good .
the onion soup was good .
the onion soup was very good .
the onion soup was very good , but we waited .
the onion soup was very good , but we waited for an hour .    (the sentence)
"""

from collections.abc import Iterator

from ancestors import lexicon
from ancestors.captions import caption_ancestors
from ancestors.lexicon import Usage
from ancestors.parsing import Word
from ancestors.pruning import (
    SUBJECT,
    conjunctions,
    first_complement,
    optional_phrases,
    pronoun,
    required,
    stand_in,
    write,
)

_FEWEST_TOKENS = 3  # with the closing mark


def prose_ancestors(words: list[Word], usage: Usage) -> list[str]:
    """Unlike a caption's they need not follow from the sentence, where it negates or supposes."""
    root = next(word for word in words if word.head is None)
    if _reads_as_caption(root) and (ladder := caption_ancestors(words, usage)):
        return ladder
    if root is words[-1] or any(word.role == "dep" for word in words):
        return []
    whole = [word.text for word in words]
    rungs = (rung for rung in _growth(words, root, usage) if len(rung) >= _FEWEST_TOKENS)
    if words[0].tag.startswith("W"):  # a question without its "what" is another question
        rungs = (rung for rung in rungs if rung[0] == whole[0])
    return list(dict.fromkeys(" ".join(rung) for rung in rungs if rung != whole))


def _reads_as_caption(root: Word) -> bool:
    subject = next(iter(root.having(*SUBJECT)), root)
    indefinite = any(w.text in ("a", "an") or w.role == "nummod" for w in subject.children)
    return indefinite and root.tag != "VBD"


def _growth(words: list[Word], root: Word, usage: Usage) -> Iterator[list[str]]:
    complement = first_complement(root)
    waiting = sorted(optional_phrases(root, usage), key=lambda head: head is not complement)
    kept: set[Word] = set()
    for head in (root, *waiting):
        # Without its commas and its "so", such an opening would run into the rest.
        if head.role in ("intj", "ccomp") and head.index < root.index:
            return
        added = set(required(head, usage)) | conjunctions(head)
        kept |= added
        vague = {w: vaguer for w in words if w in added and (vaguer := _vaguer(w, added))}
        while vague:
            hidden = {word for phrase in vague for word in phrase.subtree()}
            shown = {w: vaguer for w, vaguer in vague.items() if w.head not in hidden}
            yield write(words, kept - hidden, shown)
            del vague[next(iter(shown))]
        yield write(words, kept, {})


def _vaguer(word: Word, added: set[Word]) -> list[str]:
    verb = word.head
    if verb is None or not verb.tag.startswith("VB"):
        return []
    if word.role in SUBJECT and word.tag.startswith("NN") and verb.head is None:
        if any(each.tag.startswith("W") or each.text == "no" for each in word.subtree()):
            return []
        if word.tag.endswith("S") or word.having("conj"):
            return ["they"]
        return ["someone" if pronoun(word) == "someone" else "it"]
    if verb.having("neg") or any(each.tag.startswith("W") for each in word.children):
        return []
    if word.role == "ccomp" and verb.text in lexicon.REPORTING_VERBS and verb in added:
        return ["something"]
    return stand_in(word) if word.role == "dobj" or (word.role == "prep" and verb in added) else []
