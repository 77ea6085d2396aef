"""Finding models: the shipped ones, the user's, or any folder."""

import os
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from apovae_core.errors import UserError

GENERAL_MODEL = "general"  # the shipped one for any English text
TRANSFER_MODEL, DIALOGUE_MODEL = "reviews", "dailydialog"
SHELF = "models"
MODEL_FILE = "model.json"
CHECKPOINT_FILE = "checkpoint.safetensors"
SENTENCES_FILE = "sentences.parquet"  # the training text, where the app has kept it
PHRASES_FILE = "phrases.filter"  # by which a tree-dialogue model chooses among its drafts
MAP_FILE = "map.json"  # written last, so it marks a model as finished


def home() -> Path:
    return Path(os.environ.get("APOVAE_HOME") or platformdirs.user_data_dir("apovae")).expanduser()


def users_shelf() -> Path:
    return home() / SHELF


def shipped_models() -> dict[str, Path]:
    return _holding(shipped_folder(), MAP_FILE)


def named_models(*shelves: Path) -> dict[str, Path]:
    """The shipped models, then the finished ones on the shelves: by default, on the user's."""
    models = shipped = shipped_models()
    for shelf in shelves or [users_shelf()]:
        models = models | _holding(shelf, MAP_FILE)
    return models | shipped  # a shipped name means the shipped model


def find_model(model: str | os.PathLike[str]) -> Path:
    named = named_models()
    if isinstance(model, str) and (
        found := (_holding(users_shelf(), MODEL_FILE) | named).get(model)
    ):
        return found
    folder = Path(model).expanduser()
    if os.path.isfile(folder / MODEL_FILE):  # noqa: PTH113 (Path.is_file raises on overlong names)
        return folder
    if str(model) and os.path.isdir(folder):  # noqa: PTH112
        raise UserError(f"The folder {folder} holds no model: it has no {MODEL_FILE}.")
    raise UserError(f"There is no model {str(model)!r}. Choose {', '.join(named)} or a folder.")


def _holding(shelf: Path, file: str) -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(shelf.glob(f"*/{file}"))}


def shipped_folder() -> Path:
    spec = find_spec("apovae.pretrained") if find_spec("apovae") else None
    return (
        Path(spec.origin).parent
        if spec and spec.origin
        else Path(__file__).parents[1] / "pretrained"
    )
