"""A network's weights on disk: safetensors, with matrices in 16 bits or in 8 with a scale a row."""

from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from apovae_core.catalog import PHRASES_FILE
from apovae_core.errors import UserError
from apovae_core.files import write_atomically
from apovae_core.model.manifest import read_manifest
from apovae_core.model.network import Network
from apovae_core.text.phrase_filter import PhraseFilter

FILE_NAME = "weights.safetensors"
_SCALE = ":scale"
_SMALLEST_QUANTISED = 100_000  # smaller matrices are not worth their error


def write_weights(folder: Path, network: Network, bits: int) -> None:
    stored: dict[str, Tensor] = {}
    for name, parameter in network.named_parameters():  # which names a tied table once
        values = parameter.detach().cpu()
        if bits == 8 and values.ndim == 2 and values.numel() >= _SMALLEST_QUANTISED:
            scale = (values.abs().amax(1, keepdim=True) / 127).clamp_min(1e-12)
            stored[name], stored[name + _SCALE] = (values / scale).round().to(torch.int8), scale
        else:
            stored[name] = values.half()
    write_atomically(folder / FILE_NAME, safetensors.torch.save(stored))


def write_phrases(folder: Path, phrases: PhraseFilter) -> None:
    write_atomically(folder / PHRASES_FILE, phrases.bits)


def read_phrases(folder: Path) -> PhraseFilter:
    path = folder / PHRASES_FILE
    return PhraseFilter(_content(path) if path.exists() else b"")


def weight_bytes(folder: Path) -> bytes:
    return _content(folder / FILE_NAME)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def read_network(folder: Path) -> Network:
    manifest, path = read_manifest(folder), folder / FILE_NAME
    try:
        stored = safetensors.torch.load(weight_bytes(folder))
    except SafetensorError as error:
        raise UserError(f"{path} is truncated, or is not a safetensors file.") from error
    misfit = UserError(f"{path} does not fit the model that {folder} describes.")
    weights = {name: values for name, values in stored.items() if not name.endswith(_SCALE)}
    for name, values in weights.items():
        scale = stored.get(name + _SCALE, torch.ones(()))
        fits = scale.shape in ((), (*values.shape[:1], 1))
        if not fits or values.is_complex() or scale.is_complex():
            raise misfit
        weights[name] = values.float() * scale.float()
    if not all(values.half().isfinite().all() for values in weights.values()):
        raise UserError(f"{path} holds weights that are not finite numbers in 16 bits.")
    # Before the network is built, since a small file can describe a vast one.
    tables = len(manifest.labels) if manifest.architecture.decoder == "lstm" else 1
    if max(tables, 1) * len(manifest.vocabulary) * manifest.architecture.width > sum(
        map(torch.numel, stored.values())
    ):
        raise misfit
    with torch.random.fork_rng(devices=[]):  # loading must not disturb the caller's random numbers
        network = Network(
            manifest.architecture, manifest.vocabulary, manifest.depth_scale, manifest.labels
        )
    if weights.keys() != dict(network.named_parameters()).keys():
        raise misfit
    try:
        network.load_state_dict(weights, strict=False)
    except RuntimeError as error:
        raise misfit from error
    return network
