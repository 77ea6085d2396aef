"""More general sentences for a corpus that comes without pairs, found without a parser."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from apovae_core.text.vocabulary import END, UNK, Vocabulary

Sentence = tuple[int, ...]

_PHRASE_OPENERS = """
    , ; in on at with for from by near while as and but because when after before that which who
    during through into over under behind of to if since until against about without among than
""".split()
_DETERMINERS = "a an the his her its their our my your this these some several two three".split()
_UNCLOSING = "said says say including based according like compared not n't".split()
_RELATIONS = "on with for from by of into about against without through under behind".split()
_SAYING = "said says".split()
_GRADING = "very more most less least so too".split()
_VERBS_BY_PRONOUN = {
    "it": "is was has will would can could may might should must had did does said says".split(),
    "they": "are were have do say".split(),
}
_MOST_WORDS_COMBINED = 8
_SHORTEST_CUT = 3
_LEAST_LEADING = 0.7  # share of a modifier's uses, after a determiner, that a content word follows


def find_ancestors(sentences: list[Sentence], vocabulary: Vocabulary) -> list[set[Sentence]]:
    """For each sentence: its prunings, and shorter sentences with only its content words."""
    pruner, relatives = _Pruner(sentences, vocabulary), _Relatives(sentences, vocabulary)
    return [{*pruner.prunings(sentence), *relatives.of(sentence)} for sentence in sentences]


def find_turn_ancestors(turns: list[Sentence], vocabulary: Vocabulary) -> list[set[Sentence]]:
    """A turn loses its later sentences first, and only then is the first one pruned."""
    stops = _ids([".", "?", "!"], vocabulary)
    openings = [
        [
            turn[: at + 1]
            for at in range(len(turn) - 1)
            if turn[at] in stops and turn[at + 1] not in stops
        ]
        for turn in turns
    ]
    firsts = [found[0] if found else turn for found, turn in zip(openings, turns, strict=True)]
    pruned = find_ancestors(firsts, vocabulary)
    return [{*found, *more} for found, more in zip(openings, pruned, strict=True)]


class _Pruner:
    """Takes a sentence apart from its end: a phrase's modifiers, its noun, then all of it."""

    def __init__(self, sentences: list[Sentence], vocabulary: Vocabulary) -> None:
        self._words, self._light = vocabulary.words, {END, *vocabulary.function_words}
        self._openers = _ids(_PHRASE_OPENERS, vocabulary) & self._light
        self._determiners = _ids(_DETERMINERS, vocabulary)
        self._articles = vocabulary.ids("a an")
        self._modifiers, self._verbs = self._sort_words(sentences)
        self._something = _ids(["something"], vocabulary)
        self._relations, self._saying = _ids(_RELATIONS, vocabulary), _ids(_SAYING, vocabulary)
        self._unclosing = self._light | self._modifiers | _ids(_UNCLOSING, vocabulary)
        self._before_modifiers = (self._light | self._modifiers) - _ids(_GRADING, vocabulary)
        self._pronouns = {
            verb: pronoun
            for word, verbs in _VERBS_BY_PRONOUN.items()
            for pronoun in _ids([word], vocabulary)
            for verb in _ids(verbs, vocabulary)
        }

    def _sort_words(self, sentences: list[Sentence]) -> tuple[set[int], set[int]]:
        """Modifiers go on after a determiner, as in "the red". Verbs come before one, not after."""
        after, leading, before = Counter[int](), Counter[int](), Counter[int]()
        for sentence in sentences:
            neighbours = zip((END, *sentence), sentence, (*sentence[1:], END), strict=False)
            for left, word, right in (each for each in neighbours if each[1] not in self._light):
                after[word] += left in self._determiners
                leading[word] += left in self._determiners and right not in self._light
                before[word] += right in self._determiners
        return (
            {word for word, n in after.items() if leading[word] >= _LEAST_LEADING * (n + 0.5)},
            {word for word, n in before.items() if n > 2 * after[word] and word != UNK},
        )

    def prunings(self, sentence: Sentence) -> Iterator[Sentence]:
        last = sentence[-1]
        is_closed = len(sentence) > 1 and last > END and not self._words[last][-1].isalnum()
        words, closing = list(sentence[: len(sentence) - is_closed]), sentence[-1:] * is_closed
        for at in reversed(range(len(words) - 1)):
            if self._something and self._takes_something(words, at):
                words[at + 1 :] = self._something
                yield (*words, *closing)
            if at >= _SHORTEST_CUT and words[at] in self._openers:
                if words[at - 1] not in self._unclosing:
                    del words[at:]
                    yield (*words, *closing)
            elif at + 1 < len(words) and self._is_modifier(words, at):
                del words[at]
                self._agree(words, at - 1)
                yield (*words, *closing)
        if vaguer := self._with_pronoun(words):
            yield (*vaguer, *closing)

    def _takes_something(self, words: list[int], at: int) -> bool:
        """After a preposition, a verb with an object, or a verb of saying."""
        if not 0 < at < len(words) - 1:
            return False
        has_object = words[at] in self._verbs and words[at + 1] in self._determiners
        relates = words[at] in self._relations and at >= _SHORTEST_CUT
        return has_object or relates or words[at] in self._saying

    def _with_pronoun(self, words: list[int]) -> list[int]:
        """In place of an opening noun phrase, where the verb after it shows which one fits."""
        start = int(words[0] in self._determiners)
        for at, word in enumerate(words[start:], start):
            if word in self._pronouns and at > start:
                return [self._pronouns[word], *words[at:]]
            if word in self._light:
                break
        return []

    def _is_modifier(self, words: list[int], at: int) -> bool:
        opens_phrase = at > 0 and words[at - 1] in self._before_modifiers
        return words[at] in self._modifiers and words[at + 1] not in self._light and opens_phrase

    def _agree(self, words: list[int], at: int) -> None:
        if words[at] in self._articles and min(self._articles) > END:
            words[at] = self._articles[self._words[words[at + 1]][0].lower() in "aeiou"]


class _Relatives:
    def __init__(self, sentences: list[Sentence], vocabulary: Vocabulary) -> None:
        self._light, self._chooser = {UNK, *vocabulary.function_words}, random.Random(0)
        self._shortest: defaultdict[Sentence, list[Sentence]] = defaultdict(list)
        for sentence in (each for each in sentences if len(each) >= _SHORTEST_CUT):
            known = self._shortest[self._content(sentence)]
            known[:] = [min([*known, sentence], key=len)]

    def _content(self, sentence: Sentence) -> Sentence:
        return tuple(sorted(set(sentence) - self._light))

    def of(self, sentence: Sentence) -> Iterator[Sentence]:
        """One of each size, so that common short sentences do not crowd out the rest."""
        content = self._content(sentence)
        chosen = sorted(self._chooser.sample(content, min(len(content), _MOST_WORDS_COMBINED)))
        for size in range(1, min(len(content), 5)):
            if subsets := [some for some in combinations(chosen, size) if some in self._shortest]:
                yield from self._shortest[self._chooser.choice(subsets)]


def _ids(words: list[str], vocabulary: Vocabulary) -> set[int]:
    return {vocabulary.ids(word)[0] for word in words if not vocabulary.unknown(word)}
