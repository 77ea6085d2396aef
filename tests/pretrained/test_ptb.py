"""The shipped language model, on sentences written for these tests."""

import apovae_core

NEWS = [
    "the airline said it will cut fares on most domestic routes",
    "shares of the bank fell sharply after it reported a loss",
    "analysts do n't expect interest rates to rise before next year",
]


def test_it_finds_news_far_likelier_than_the_same_words_backward():
    backward = [" ".join(text.split()[::-1]) for text in NEWS]
    news, nonsense = (
        apovae_core.evaluate("ptb", texts, samples=20, skip=["rays", "generation"]).iloc[0]
        for texts in (NEWS, backward)
    )
    assert news["ppl_iw"] < 100 and nonsense["ppl_iw"] > 1000 and news["kl"] > 2


def test_its_samples_differ_and_have_no_unknown_word():
    texts = apovae_core.sample("ptb", n=5)["text"]
    assert texts.nunique() == 5 and not texts.str.contains("<unk>").any()
