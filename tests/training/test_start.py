"""Starting from a parent, or from scratch."""

import pytest

import apovae_core
from apovae_core.catalog import GENERAL_MODEL
from apovae_core.model.manifest import read_manifest
from apovae_core.text.vocabulary import Vocabulary
from apovae_core.training.request import Request
from apovae_core.training.start import choose_start

ENGLISH = ["The kettle is on the stove.", "We have no milk."]


def test_english_text_starts_from_the_shipped_parent():
    start = choose_start(Request(), ENGLISH)
    assert start.parent.name == GENERAL_MODEL
    assert start.recipe.width == read_manifest(start.parent).architecture.width


@pytest.mark.parametrize(
    ("request_", "texts", "reason"),
    [
        (Request(), ["Der Kessel steht auf dem Herd.", "Wir haben keine Milch."], "as English"),
        (Request(settings={"latent": 2}), ENGLISH, "latent differs"),
        (Request(settings={"curvature": 0}), ENGLISH, "curvature differs"),
        (Request("apo-vae", start_from=GENERAL_MODEL), ENGLISH, "only models of the tree recipe"),
    ],
)
def test_a_parent_that_does_not_suit_is_passed_over_with_the_reason(request_, texts, reason):
    start = choose_start(request_, texts)
    assert start.parent is None
    assert start.note.startswith("Starting from scratch") and reason in start.note


def test_scratch_can_be_asked_for():
    assert choose_start(Request(start_from="scratch"), ENGLISH).parent is None


def test_a_child_knows_every_new_word_and_still_writes_its_parents_sentences(
    tiny_model, sentences, tmp_path
):
    texts = [*sentences[:200], "A tired llama sings near a Fjord."]
    options = dict(steps=1, device="cpu", settings={"map_size": 1}, start_from=tiny_model._folder)
    child = apovae_core.train(texts, tmp_path / "child", **options)
    manifest = read_manifest(child._folder)
    assert manifest.parent == "tiny"
    assert not manifest.vocabulary.unknown(texts[-1])
    decoded = child.decode(child.encode(sentences[300:]))
    assert sum(a == b for a, b in zip(decoded, sentences[300:], strict=True)) >= 60


@pytest.mark.parametrize(
    ("text", "written"), [("so i met bill", "Bill"), ("so I pay a bill", "bill")]
)
def test_only_a_text_with_capitals_changes_the_parents_spelling(text, written):
    older, own = (Vocabulary.build([each], "words", 1, 100) for each in ("so I see Bill", text))
    assert {"I", written} <= set(own.grown_from(older, 0.1, 100).words)
