"""A finished model as one ZIP file, to pass on and to take in."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from apovae_core.catalog import MAP_FILE, MODEL_FILE, PHRASES_FILE, SENTENCES_FILE
from apovae_core.errors import UserError
from apovae_core.explore.opening import read_opening_map
from apovae_core.model import storage
from apovae_core.model.model import Model
from apovae_core.runs import shelf
from apovae_core.runs.folder import RunFolder
from apovae_core.runs.workspace import Workspace
from apovae_core.text.reading import ReadOptions, read_file

MOST_BYTES = 400 * 2**20  # unpacked
_NEEDED = (MODEL_FILE, storage.FILE_NAME, MAP_FILE)
_PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".ckpt", ".bin")
_NO_PICKLES = "is a pickle, which could run any code and is never loaded."


def pack(folder: RunFolder, with_sentences: bool) -> bytes:
    """Never the run's own files, which quote its sentences."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        has_phrases = (folder.path / PHRASES_FILE).exists()
        for name in (*_NEEDED, *[PHRASES_FILE] * has_phrases, *[SENTENCES_FILE] * with_sentences):
            archive.write(folder.path / name, name)
    return content.getvalue()


def unpack(space: Workspace, content: bytes, file_name: str) -> RunFolder:
    """The model joins the shelf only if all of it loads."""
    if file_name.lower().endswith(_PICKLES):
        raise UserError(f"{file_name} {_NO_PICKLES}")
    name = shelf.suggest_name(space.models, file_name)
    with shelf.adding(space.models, name) as folder:
        for member, data in _contents(content, file_name).items():
            (folder.path / member).write_bytes(data)
        try:
            if (network := storage.read_network(folder.path)).shape.has_latent:
                read_opening_map(Model(network, folder.path))
            if folder.sentences.exists():
                read_file(folder.sentences, ReadOptions(column="text"))
        except UserError as error:
            raise UserError(str(error).replace(str(folder.path), file_name)) from error
    return shelf.named(space.models, name)


def _contents(content: bytes, file_name: str) -> dict[str, bytes]:
    """By our own file names, so that no path in the archive is ever used."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = _members(archive, file_name)
            if sum(member.file_size for member in members.values()) > MOST_BYTES:
                raise UserError(f"{file_name} is over the limit of {MOST_BYTES >> 20} MB unpacked.")
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members.values()):
                raise UserError(f"{file_name} is packed in an unusual way. Make a plain ZIP file.")
            # With a size, since a member may hold more than it declares.
            return {name: archive.open(each).read(each.file_size) for name, each in members.items()}
    except UserError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise UserError(f"{file_name} is truncated, encrypted, or not a ZIP file.") from error


def _members(archive: zipfile.ZipFile, file_name: str) -> dict[str, zipfile.ZipInfo]:
    """Those beside the one model.json, which lies in a folder if a file manager packed it."""
    paths = {PurePosixPath(each.filename.replace("\\", "/")): each for each in archive.infolist()}
    homes = [path.parent for path in paths if path.name == MODEL_FILE]
    if len(homes) > 1:
        raise UserError(f"{file_name} holds {len(homes)} models. Import one at a time.")
    found = {
        name: paths[home / name]
        for home in homes
        for name in (*_NEEDED, PHRASES_FILE, SENTENCES_FILE)
        if home / name in paths
    }
    if missing := [name for name in _NEEDED if name not in found]:
        if pickle := next((path.name for path in paths if path.suffix in _PICKLES), None):
            raise UserError(f"{pickle} in {file_name} {_NO_PICKLES}")
        raise UserError(f"{file_name} holds no finished model: it has no {missing[0]}.")
    return found
