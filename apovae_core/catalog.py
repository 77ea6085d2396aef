"""Finding models: the shipped ones, the user's, or any folder."""

import os
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from apovae_core.errors import UserError
from apovae_core.model.manifest import FILE_NAME


def home() -> Path:
    return Path(os.environ.get("APOVAE_HOME") or platformdirs.user_data_dir("apovae")).expanduser()


def named_models() -> dict[str, Path]:
    """The shipped models, then the user's. A shipped name always means the shipped model."""
    folders: dict[str, Path] = {}
    for shelf in (_shipped(), home() / "models"):
        for manifest in sorted(shelf.glob(f"*/{FILE_NAME}")):
            folders.setdefault(manifest.parent.name, manifest.parent)
    return folders


def find_model(model: str | os.PathLike[str]) -> Path:
    named = named_models()
    if isinstance(model, str) and model in named:
        return named[model]
    folder = Path(model).expanduser()
    if os.path.isfile(folder / FILE_NAME):  # noqa: PTH113 (Path.is_file raises on overlong names)
        return folder
    if str(model) and os.path.isdir(folder):  # noqa: PTH112
        raise UserError(f"The folder {folder} holds no model: it has no {FILE_NAME}.")
    raise UserError(f"There is no model {str(model)!r}. Choose {', '.join(named)} or a folder.")


def _shipped() -> Path:
    spec = find_spec("apovae.pretrained") if find_spec("apovae") else None
    return (
        Path(spec.origin).parent
        if spec and spec.origin
        else Path(__file__).parents[1] / "pretrained"
    )
