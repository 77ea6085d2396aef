import json
import math
import shutil

import numpy as np
import pytest

import apovae_core
from apovae_core import UserError
from apovae_core.explore import atlas as atlas_module
from apovae_core.explore.atlas import map_sentences
from apovae_core.explore.disk import Disk
from apovae_core.explore.opening import read_opening_map
from apovae_core.explore.topics import name_topics
from apovae_core.text.content import words


def test_a_dots_radius_is_its_points_true_radius(atlas):
    radii = np.abs(atlas.disk.places(atlas.depths, atlas.angles))
    true = atlas.model.encode(atlas.texts).norm(dim=1) * math.sqrt(atlas.model.curvature)
    assert radii == pytest.approx(true.numpy(), abs=1e-6)


@pytest.mark.parametrize(("curvature", "reach"), [(0, 0.03), (0, 80), (0.1, 5.5), (2, 5.5)])
def test_a_few_round_rings_lie_inside_the_disk(curvature, reach):
    disk = Disk(curvature, reach)
    assert 2 <= len(disk.rings) <= 5
    assert (disk.radii(disk.rings) < 1).all()


def test_a_sentence_of_the_map_lands_on_its_own_dot(atlas):
    opening = read_opening_map(atlas.model)
    for each in (atlas, opening):
        angles = each.compass.angles(each.model.encode(each.texts[:20]))
        assert angles == pytest.approx(each.angles[:20], abs=1e-3)


def test_the_order_of_the_rows_does_not_change_a_small_map(atlas):
    backward = map_sentences(atlas.model, atlas.texts[::-1])
    assert backward.angles[::-1] == pytest.approx(atlas.angles, abs=1e-4)


def test_alike_sentences_lie_at_near_angles_even_outside_the_clustered_sample(atlas, monkeypatch):
    monkeypatch.setattr(atlas_module, "MOST_LEAVES", 150)
    mapped = map_sentences(atlas.model, atlas.texts)
    directions = mapped.directions.float()
    nearest = (directions @ directions.T).fill_diagonal_(-1).argmax(1).numpy()
    apart = np.abs(np.angle(np.exp(1j * (mapped.angles - mapped.angles[nearest]))))
    assert np.median(apart) < math.radians(10)


def test_each_level_of_topics_goes_once_around_the_disk(atlas):
    assert len(atlas.topics) > 1
    for topics in atlas.topics:
        assert [topic.start for topic in topics] == [0, *(topic.end for topic in topics[:-1])]
        assert atlas.span(topics[-1])[1] == pytest.approx(math.tau)
        assert len({topic.name for topic in topics}) == len(topics)


def test_a_topic_is_named_by_the_words_that_set_it_apart():
    texts = ["A man rows a boat.", "A man sails a boat.", "A man has a <unk>.", "A man's <unk>."]
    first, second = name_topics(texts, [0, 2, 4])
    assert first.name.startswith("boat")
    assert "unk" not in second.name


@pytest.mark.parametrize("texts", [["A dog runs."], ["…", "!"], ["A cat sings."] * 10])
def test_tiny_and_wordless_texts_get_a_map(tiny_model, texts):
    mapped = map_sentences(tiny_model, texts)
    assert np.isfinite(mapped.angles).all()
    assert mapped.guide_at(-1.0) in texts


def test_the_opening_map_copies_no_training_sentence(tiny_model, sentences):
    known = {tuple(words(text)) for text in sentences}
    shown = read_opening_map(tiny_model).texts
    assert len(shown) > 20
    assert not [text for text in shown if tuple(words(text)) in known]


@pytest.mark.parametrize(
    "change", [{"guides": ["A dog."] * 7}, {"texts": [" "] * 60}, {"topics": []}]
)
def test_a_damaged_map_is_refused_by_name(tiny_model, tmp_path, change):
    folder = shutil.copytree(tiny_model._folder, tmp_path / "copy")
    stored = json.loads((folder / "map.json").read_text(encoding="utf-8"))
    (folder / "map.json").write_text(json.dumps(stored | change))
    with pytest.raises(UserError, match=r"map\.json is damaged"):
        read_opening_map(apovae_core.load(folder))
