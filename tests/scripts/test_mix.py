"""Which sentences of a corpus go into the mix."""

import pytest
from mix_corpora import clean_sentences


def test_a_dialogue_gives_its_sentences_tokenised_and_closed():
    found = clean_sentences("It's late, I think. Shall we go? __eou__ we could stay here")
    assert list(found) == ["It 's late , I think .", "Shall we go ?", "we could stay here ."]


@pytest.mark.parametrize(
    "line",
    ["Yes.", "well um we could stay", "we we could stay", "the _UNK was late .", "a b " * 20],
)
def test_fragments_stumbles_masks_and_run_ons_are_left_out(line):
    assert not list(clean_sentences(line))
