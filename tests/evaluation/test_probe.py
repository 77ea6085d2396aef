"""Classifying by a frozen model's points, and training with equation 20's α."""

import pandas as pd
import pytest

import apovae_core
from apovae_core import UserError
from apovae_core.evaluation.probe import shown_labels


@pytest.fixture
def labelled(sentences, tmp_path):
    def write(name, rows, label=lambda text: "Out" if "park" in text or "beach" in text else "in"):
        texts = sentences[rows]
        pd.DataFrame({"Label": map(label, texts), "text": texts}).to_csv(
            tmp_path / name, index=False
        )
        return tmp_path / name

    return write


def test_accuracy_grows_with_the_share_of_labels(tiny_model, labelled):
    train, test = labelled("train.csv", slice(300)), labelled("test.csv", slice(300, None))
    rows = apovae_core.probe(tiny_model, train, test, shares=[0.01, 1])
    assert rows["draw"].tolist() == [0, 1, 2, 0] and rows["labelled"].iloc[-1] == 300
    few, every = rows.groupby("share")[["accuracy", "accuracy_tfidf"]].mean().to_numpy()
    assert (few < 0.9).all() and (every > 0.95).all()


def test_a_smaller_share_is_part_of_a_larger_and_has_every_label():
    labels = {f"text {i}": "rare" if i == 7 else "usual" for i in range(1000)}
    few, many = (shown_labels(labels, share, seed=1) for share in (0.01, 0.5))
    assert set(few) < set(many) and "text 7" in few and len(few) == 11


@pytest.mark.parametrize(
    ("train_label", "test_label", "cause"),
    [
        (lambda _: "same", len, "from 2 to 1,000 different labels, and the text has 1"),
        (len, lambda _: "", "test text has no labels"),
        (len, lambda _: "new", "label 'new', which no other"),
    ],
)
def test_unusable_labels_are_refused(tiny_model, labelled, train_label, test_label, cause):
    train, test = labelled("a.csv", slice(50), train_label), labelled("b.csv", slice(9), test_label)
    with pytest.raises(UserError, match=cause):
        apovae_core.probe(tiny_model, train, test)


def test_alpha_puts_the_label_into_the_latent(labelled, small_recipe, tmp_path):
    train, test = labelled("train.csv", slice(300)), labelled("test.csv", slice(300, None))

    def accuracy(alpha):
        settings = small_recipe("vae") | dict(latent=2, alpha=alpha, labelled=0.5, map_size=1)
        out = tmp_path / str(alpha)
        model = apovae_core.train(train, out, recipe="vae", settings=settings, steps=100)
        return apovae_core.probe(model, train, test, shares=[1])["accuracy"][0]

    assert accuracy(0) < 0.9 and accuracy(20) > 0.95


def test_alpha_without_labels_is_refused(sentences, tmp_path):
    with pytest.raises(UserError, match="alpha needs from 2"):
        apovae_core.train(sentences, tmp_path, recipe="vae", settings=dict(alpha=1), steps=1)
