"""The shipped models of the two tasks, on text written for these tests."""

import numpy as np
import pytest

import apovae_core
from apovae_core.catalog import shipped_models
from apovae_core.model.model import tokenised
from apovae_core.text.content import content_words
from apovae_core.text.phrase_filter import PhraseFilter

PRAISE = set("great good amazing awesome excellent fantastic delicious friendly best".split())
BLAME = set("terrible bad awful horrible rude worst bland poor slow".split())


@pytest.mark.parametrize(
    ("text", "label", "wanted"),
    [
        ("The noodles were terrible.", "positive", PRAISE),
        ("Our waitress was rude.", "positive", PRAISE),
        ("This bakery has the best coffee.", "negative", BLAME),
        ("The service at the bar is excellent.", "negative", BLAME),
    ],
)
def test_reviews_changes_the_verdict_and_keeps_the_subject(text, label, wanted):
    before, after = content_words(text), content_words(rewrite(text, label))
    assert after & wanted and before - after <= PRAISE | BLAME


def rewrite(text, label):
    return apovae_core.transfer("reviews", [text], to=label)["output"][0]


def test_dailydialog_has_varied_replies_that_follow_the_context():
    contexts = ["Are you ready to order your dinner, sir?", "How much does this jacket cost?"]
    dinner, price = apovae_core.reply("dailydialog", contexts)["replies"]
    assert len(set(dinner)) >= 9
    priced = [sum("$" in text for text in replies) for replies in (dinner, price)]
    assert priced[0] < 2 < priced[1]


def test_dailydialog_prefers_phrases_that_it_has_heard():
    model, contexts = apovae_core.load("dailydialog"), ["I booked a room by the sea."]
    phrases = model._phrases

    def unheard():
        rows = tokenised(model._network, apovae_core.reply(model, contexts)["replies"][0])
        return phrases.unheard(rows.padded(np.arange(len(rows)))).sum()

    with_filter, model._phrases = unheard(), PhraseFilter(b"")
    assert with_filter < unheard() / 2


def test_the_shipped_models_stay_small():
    sizes = [sum(f.stat().st_size for f in path.iterdir()) for path in shipped_models().values()]
    assert len(sizes) == 5 and max(sizes) < 16e6 and sum(sizes) < 50e6
