"""What every model must do, whatever its parts."""

import math

import pytest
import torch
from torch.testing import assert_close

import apovae_core
from apovae_core import UserError
from apovae_core.model.decoder import with_end
from apovae_core.model.model import tokenised
from apovae_core.text.vocabulary import PAD
from apovae_core.training.named_recipes import RECIPES

TEXT_RECIPES = [name for name, recipe in RECIPES.items() if recipe.task == "text"]
VARIANTS = {
    "tree": ("tree", {}),
    "flat": ("tree", dict(curvature=0)),
    "curvature 0.1": ("tree", dict(curvature=0.1)),
    "curvature 2": ("tree", dict(curvature=2)),
    "small latent": ("tree", dict(latent=6)),
    "tree with the paper's decoder": ("tree", dict(decoder="lstm")),
    **{
        name: (name, {})
        for name in TEXT_RECIPES
        if name not in ("tree", "lm", "beta-vae", "cyc-vae")
    },
    "tied": ("apo-vae", dict(tie=True, hidden=20)),
}
TEXTS = ["A dog runs.", "A tall man kicks a ball in the park at night.", "Zebras!", "cat"]


@pytest.fixture(scope="module", params=VARIANTS)
def model(request, sentences, small_recipe, tmp_path_factory):
    recipe, settings = VARIANTS[request.param]
    settings = small_recipe(recipe) | dict(map_size=1, max_length=14) | settings
    folder = tmp_path_factory.mktemp("model")
    return apovae_core.train(
        sentences, folder, recipe=recipe, settings=settings, steps=12, device="cpu"
    )


def padded(model, texts):
    return torch.from_numpy(tokenised(model._network, texts).padded(list(range(len(texts)))))


def test_encode_gives_float64_points_inside_the_space_without_gradients(model):
    z = model.encode(TEXTS)
    assert (z.shape, z.dtype) == ((4, model._network.shape.latent), torch.float64)
    assert z.device.type == "cpu" and not z.requires_grad
    assert (model.curvature * z.square().sum(1) < 1).all()
    assert model.space == {-1: "sphere", 0: "flat"}.get(model.curvature, "ball")


def test_a_sentence_has_the_same_point_alone_and_in_a_batch(model):
    alone = torch.cat([model.encode([text]) for text in TEXTS])
    assert_close(alone, model.encode(TEXTS), atol=1e-5, rtol=0)


def test_a_long_sentence_is_cut_at_the_limit(model):
    assert_close(model.encode(["dog " * 14 + "cat " * 10_000]), model.encode(["dog " * 14]))


def test_no_sentences_give_no_points_and_back(model):
    assert model.decode(model.encode([])) == []


def test_an_empty_sentence_is_refused_by_number(model):
    with pytest.raises(UserError, match="Sentence 2 is empty"):
        model.encode(["A dog runs.", " "])


def test_decode_is_deterministic_and_the_same_alone_as_in_a_batch(model):
    z = model.encode(TEXTS)
    together = model.decode(z)
    assert model.decode(z.tolist()) == together
    assert [model.decode(point)[0] for point in z] == together


def test_the_root_and_points_past_the_rim_decode(model):
    z = model.encode(TEXTS[:1])[0]
    points = torch.stack(
        [0 * z, z / z.norm() / math.sqrt(abs(model.curvature) or 1), 1e3 * z, 1e300 * z]
    )
    assert [bool(text) for text in model.decode(points)] == [True] * 4
    assert model.space == "sphere" or model.depth(points).isfinite().all()
    assert model.distance(points[:, None], -points).isfinite().all()


def test_bad_points_are_refused(model):
    z = model.encode(TEXTS)
    for method in (model.decode, model.depth):
        with pytest.raises(UserError, match=f"{z.shape[1]} coordinates"):
            method(z[:, 1:])
        for value in (math.nan, math.inf):
            with pytest.raises(UserError, match="finite"):
                method(z * value)


def test_depth_and_distance_use_the_curvature(model):
    z, k = model.encode(TEXTS), math.sqrt(abs(model.curvature))
    if model.space == "sphere":
        assert model.depth(z).isnan().all()
        assert model.distance(z, -z).tolist() == pytest.approx([math.pi] * 4)
        return
    expected = 2 / k * torch.atanh(k * z.norm(dim=1)) if k else z.norm(dim=1)
    assert_close(model.depth(z), expected)
    assert_close(model.distance(z, -z), 2 * expected)


def test_writing_word_by_word_gives_the_teacher_forced_likelihood(model):
    decoder, ids, z = model._network.decoder, padded(model, TEXTS), model.encode(TEXTS)
    writer, nats = decoder.writer(z, 1), torch.zeros(len(z))
    for word in with_end(ids).T:
        nats -= writer.logits().log_softmax(-1).gather(1, word[:, None])[:, 0] * (word != PAD)
        writer.write(torch.arange(len(z)), word)
    assert_close(nats, decoder(ids, z), atol=1e-3, rtol=1e-3)  # unit vectors round to 16 bits


def test_a_writers_row_inherits_all_of_its_parents_history(model):
    decoder, z = model._network.decoder, model.encode(TEXTS[:1])
    swapped, straight = (decoder.writer(z, 2) for _ in range(2))
    stay, swap = torch.tensor([0, 1]), torch.tensor([1, 0])
    for ids in torch.tensor([[5, 9], [6, 10]]):
        swapped.write(stay, ids)
        straight.write(stay, ids[swap])
    swapped.write(swap, torch.tensor([7, 8]))
    straight.write(stay, torch.tensor([7, 8]))
    assert_close(swapped.logits(), straight.logits())


def test_a_loaded_model_is_the_one_that_training_returned(model):
    assert torch.equal(apovae_core.load(model._folder).encode(TEXTS), model.encode(TEXTS))
