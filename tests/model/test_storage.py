"""A model's folder: what survives in it, and what is refused."""

import json
import pickle
import shutil

import pytest
import safetensors.torch
import torch
from torch.testing import assert_close

import apovae_core
from apovae_core import UserError
from apovae_core.model.manifest import read_manifest, write_manifest
from apovae_core.model.network import Network
from apovae_core.model.storage import read_network, write_weights


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model._folder, tmp_path / "copy")


def edit_manifest(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


@pytest.mark.parametrize(("bits", "error"), [(16, 1 / 2000), (8, 1 / 250)])
def test_weights_come_back_to_within_their_rounding(folder, bits, error):
    manifest = read_manifest(folder)
    manifest.recipe["hidden"] = 400  # only large matrices are quantised
    write_manifest(folder, manifest)
    torch.manual_seed(0)
    network = Network(manifest.architecture, manifest.vocabulary, manifest.depth_scale)
    network.decoder.lstm.weight_hh_l0.data[:2] *= torch.tensor([[0.0], [100.0]])
    write_weights(folder, network, bits)
    loaded = read_network(folder).state_dict()
    for name, values in network.state_dict().items():
        allowed = error * values.abs().amax(-1, keepdim=True) + 1e-7
        assert ((loaded[name] - values).abs() <= allowed).all(), name
    count = sum(values.numel() for values in loaded.values())
    assert 8 * (folder / "weights.safetensors").stat().st_size / count == pytest.approx(bits, abs=1)


def test_the_shared_word_table_is_stored_once(folder):
    stored = safetensors.torch.load_file(folder / "weights.safetensors")
    assert [name for name in stored if name.endswith("table.raw")] == ["posterior.table.raw"]


def test_loading_leaves_the_callers_random_numbers_alone(folder):
    before = torch.get_rng_state()
    apovae_core.load(folder)
    assert_close(torch.get_rng_state(), before)


@pytest.mark.parametrize("name", ["weights.safetensors", "model.json"])
@pytest.mark.parametrize("share", [0, 0.01, 0.99])
def test_a_truncated_file_is_refused_by_name(folder, name, share):
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: int(share * len(content))])
    with pytest.raises(UserError, match=f"{name} is (truncated|damaged)"):
        apovae_core.load(folder)


def test_missing_weights_are_named(folder):
    (folder / "weights.safetensors").unlink()
    with pytest.raises(UserError, match=r"Cannot read .*weights\.safetensors"):
        apovae_core.load(folder)


@pytest.mark.parametrize("save", [torch.save, pickle.dump], ids=["torch", "plain"])
def test_a_pickle_is_refused_by_name_and_never_unpickled(folder, save):
    witness = folder / "unpickled"

    class LeavesATrace:
        def __reduce__(self):
            return witness.touch, ()

    with (folder / "weights.safetensors").open("wb") as file:
        save(LeavesATrace(), file)
    with pytest.raises(UserError, match=r"weights\.safetensors .* not a safetensors file"):
        apovae_core.load(folder)
    assert not witness.exists()


def test_a_newer_format_is_refused_before_its_fields_are_read(folder):
    edit_manifest(folder, format=2, vocabulary="kept elsewhere")
    with pytest.raises(UserError, match=r"model\.json has format 2, which needs a newer"):
        apovae_core.load(folder)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [(dict(hidden=50), "does not fit"), (dict(curvature=-1), "damaged: curvature")],
)
def test_a_recipe_that_is_not_the_weights_own_is_refused(folder, settings, cause):
    edit_manifest(folder, recipe=read_manifest(folder).recipe | settings)
    with pytest.raises(UserError, match=cause):
        apovae_core.load(folder)


def test_a_depth_scale_with_no_sizes_to_sample_is_refused(folder):
    edit_manifest(folder, depth_scale={"corpus_sizes": []})
    with pytest.raises(UserError, match=r"damaged: depth_scale\.corpus_sizes"):
        apovae_core.load(folder)


def test_weights_that_are_not_finite_are_refused(folder):
    network = read_network(folder)
    network.decoder.bias.data[3] = torch.nan
    write_weights(folder, network, 16)
    with pytest.raises(UserError, match="not finite"):
        apovae_core.load(folder)
