"""More general sentences for a corpus that comes without pairs."""

import random
from collections import defaultdict
from itertools import combinations

from apovae_core.text.vocabulary import Vocabulary

Sentence = tuple[int, ...]

_PHRASE_OPENERS = """
    , ; in on at with for from by near while as and but because when after before that which who
    during through into over under behind
""".split()
_MOST_WORDS_COMBINED = 8
_SHORTEST_CUT = 3


def find_ancestors(sentences: list[Sentence], vocabulary: Vocabulary) -> list[set[Sentence]]:
    """For each sentence: its cuts before a phrase, and shorter ones with only its content words."""
    light = set(vocabulary.function_words)
    openers = {ids[0] for ids in map(vocabulary.ids, _PHRASE_OPENERS)} & light
    contents = [tuple(sorted(set(sentence) - light)) for sentence in sentences]
    shortest: defaultdict[Sentence, list[Sentence]] = defaultdict(list)
    for content, sentence in zip(contents, sentences, strict=True):
        shortest[content] = [min([*shortest[content], sentence], key=len)]
    chooser = random.Random(0)

    def cuts(sentence: Sentence) -> set[Sentence]:
        closing = () if vocabulary.words[sentence[-1]][-1].isalnum() else sentence[-1:]
        return {
            sentence[:at] + closing
            for at in range(_SHORTEST_CUT, len(sentence) - 1)
            if sentence[at] in openers and sentence[at - 1] not in light
        }

    def relatives(content: Sentence) -> set[Sentence]:
        """One of each size, so that common short sentences do not crowd out the rest."""
        chosen = sorted(chooser.sample(content, min(len(content), _MOST_WORDS_COMBINED)))
        found = set()
        for size in range(1, min(len(content), 5)):
            if subsets := [words for words in combinations(chosen, size) if words in shortest]:
                found.update(shortest[chooser.choice(subsets)])
        return found

    return [cuts(s) | relatives(content) for s, content in zip(sentences, contents, strict=True)]
