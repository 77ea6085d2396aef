"""A run's full-precision state, from which it can go on exactly."""

from pathlib import Path

import safetensors
import safetensors.torch
from pydantic import BaseModel, ValidationError

from apovae_core.catalog import CHECKPOINT_FILE
from apovae_core.errors import UserError
from apovae_core.files import write_atomically
from apovae_core.model.network import Network
from apovae_core.training.phases import Phase

FORMAT = 1


class Position(BaseModel):
    format: int = FORMAT
    fingerprint: str  # of the text and the seed
    bfloat16: bool
    step: int = 0
    seconds: float = 0.0


def write_checkpoint(folder: Path, network: Network, phases: list[Phase], at: Position) -> None:
    tensors = {f"network/{name}": values for name, values in network.state_dict().items()}
    for phase in phases:
        tensors |= {f"kept/{phase.name}/{key}": v.detach() for key, v in phase.kept.items()}
        for index, state in phase.optimiser.state_dict()["state"].items():
            tensors |= {f"{phase.name}/{index}/{key}": values for key, values in state.items()}
    tensors = {name: values.to("cpu", copy=True) for name, values in tensors.items()}
    content = safetensors.torch.save(tensors, {"position": at.model_dump_json()})
    write_atomically(folder / CHECKPOINT_FILE, content)


def read_checkpoint(folder: Path, network: Network, phases: list[Phase], run: str) -> Position:
    """Restores the network and the optimisers, if the checkpoint has the fingerprint `run`."""
    path = folder / CHECKPOINT_FILE
    try:
        with safetensors.safe_open(path, "pt") as file:
            position = Position.model_validate_json((file.metadata() or {}).get("position", ""))
            names = file.keys()
            tensors = {tuple(name.split("/")): file.get_tensor(name).clone() for name in names}
    except (safetensors.SafetensorError, ValidationError) as error:
        raise UserError(f"{path} is truncated, or is not a checkpoint.") from error
    if (version := position.format) > FORMAT:
        raise UserError(f"{path} has format {version}, which needs a newer APo-VAE Explorer.")
    if position.fingerprint != run:
        raise UserError(f"{folder} was trained with another text or seed than this.")
    try:
        network.load_state_dict({key[1]: t for key, t in tensors.items() if key[0] == "network"})
        for phase in phases:
            for name, values in phase.kept.items():
                values.detach().copy_(tensors["kept", phase.name, name])
    except (RuntimeError, KeyError) as error:
        raise UserError(f"{path} does not fit the model that these settings describe.") from error
    for phase in phases:
        saved = phase.optimiser.state_dict()
        for key, values in tensors.items():
            if key[0] == phase.name:
                saved["state"].setdefault(int(key[1]), {})[key[2]] = values
        phase.optimiser.load_state_dict(saved)
    return position
