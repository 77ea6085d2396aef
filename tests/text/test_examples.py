"""Labels as people type them."""

import pytest

from apovae_core.text.examples import label_key


@pytest.mark.parametrize(
    "typed", ["Positive", " positive ", "positive.", "\uff50\uff4f\uff53itive"]
)
def test_a_label_has_one_spelling(typed):
    assert label_key(typed) == "positive"


def test_a_spreadsheets_number_is_the_same_label():
    assert label_key("1.0") == label_key("1") == "1"


@pytest.mark.parametrize("label", ["10", "1.5", "1.05", "...", ".0", "u.s"])
def test_other_labels_stay_whole(label):
    assert label_key(label) == label
