"""Feeds damaged inputs to all that reads them: `python scripts/fuzz.py --cases 2000`.

Each must give a result or a one-line refusal. A case is a function of its target and its number,
so `--target reader --first 17 --cases 1` repeats one. Past the cap on memory or time, it stops.
"""

import argparse
import asyncio
import gzip
import io
import json
import math
import os
import shutil
import sys
import tempfile
import threading
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd
import psutil
import safetensors.torch
import torch

import apovae_core
from apovae.app.library import publish
from apovae.app.questions import answer
from apovae_core.catalog import MAP_FILE, MODEL_FILE, PHRASES_FILE
from apovae_core.errors import UserError
from apovae_core.explore.atlas import Atlas
from apovae_core.explore.opening import read_opening_map
from apovae_core.model.storage import FILE_NAME
from apovae_core.runs import archive
from apovae_core.runs.workspace import Workspace
from apovae_core.text.reading import ReadOptions, read_bytes

MOST_BYTES, MOST_SECONDS = 2 * 2**30, 30
MODELS = Path(__file__).parents[1] / "tests" / "formats" / "home-1" / "models"
SENTENCE = "A small dog runs in the park."
ODD_VALUES: list[Any] = [
    *(None, True, 0, -1, 1, 2, 4096, 10**6, 2**63, 10**400, -0.5, 1e-300, 1e300),
    *(float("nan"), float("inf"), "", " ", "\0", "\ud800", "<unk>", "../x", "x" * 5000, "tree"),
    *([], [[]], [""], [None], [1, 2], {}, {"": {}}),
]
ODD_BYTES = [b"\0", b"\xff\xfe", b'"', b"\r", b"\n", b",", b"\t", b";", b"[" * 3000, b"\xff" * 8]


def damaged_bytes(content: bytes, chance: Random) -> bytes:
    data = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 8])):
        # Headers and directories lie at the ends.
        ends = chance.randrange(200), max(len(data) - chance.randrange(200), 0)
        at = chance.choice([*ends, *[chance.randrange(len(data) + 1)] * 2])
        piece = slice(at, at + chance.choice([0, 1, 1, 1, 4, 64]))
        same_size = chance.randbytes(len(data[piece]))
        others = b"", bytes(data[piece]) * 50, chance.choice(ODD_BYTES)
        data[piece] = chance.choice([same_size, same_size, *others])
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.1 else data)


def damaged_value(value: Any, chance: Random) -> Any:
    """With one part replaced, dropped or repeated."""
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.05:
        return chance.choice(ODD_VALUES)
    copy: Any = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value, dict) and "recipe" in value and chance.random() < 0.5:
        key = "recipe"  # which has most of a manifest's settings
    if chance.random() < 0.1:
        del copy[key]
    elif isinstance(copy, list) and chance.random() < 0.1:
        copy.append(copy[key])
    else:
        copy[key] = damaged_value(copy[key], chance)
    return copy


def damaged_weights(content: bytes, chance: Random) -> bytes:
    tensors = safetensors.torch.load(content)
    values = tensors.pop(name := chance.choice(sorted(tensors)))
    kinds = torch.int64, torch.bool, torch.float64, torch.complex64, torch.float8_e4m3fn
    changed = [
        values[:0],
        values[None],
        values.sum(),
        values * 0,
        values / 0,
        values.float() * 1e30,
    ]
    changed.append(values.to(chance.choice(kinds)))
    tensors[name + chance.choice(["", "", "", ":scale"])] = chance.choice(changed).clone()
    return safetensors.torch.save({name: values} | tensors)


def damaged_file(name: str, content: bytes, chance: Random) -> bytes:
    if chance.random() < 0.75 and name.endswith(".json"):
        return json.dumps(damaged_value(json.loads(content), chance)).encode()
    if chance.random() < 0.6 and name.endswith(".safetensors"):
        return damaged_weights(content, chance)
    if chance.random() < 0.75 and name.endswith((".xlsx", ".zip")):
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            return zipped(with_one_damaged({n: packed.read(n) for n in packed.namelist()}, chance))
    return damaged_bytes(content, chance)


def with_one_damaged(files: dict[str, bytes], chance: Random) -> dict[str, bytes]:
    name = chance.choice(sorted(files))
    return files | {name: damaged_file(name, files[name], chance)}


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        for name, data in files.items():
            packed.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


@cache
def tables() -> dict[str, bytes]:
    texts = [SENTENCE, 'She said "no", twice.', "Café £5; naïve.", "Two\nlines here.", "猫が走る。"]
    table, workbook = (
        pd.DataFrame({"n": range(5), "text": texts, "label": list("ababa")}),
        io.BytesIO(),
    )
    table.to_excel(workbook, index=False)
    return {
        "a.txt": "\n".join(texts).encode(),
        "a.csv": table.to_csv().encode(),
        "a.tsv": table.to_csv(sep="\t").encode("utf-16"),
        "a.csv.gz": gzip.compress(table.to_csv(sep=";").encode(), mtime=0),
        "a.json": table.to_json(orient="records").encode(),
        "a.jsonl": table.to_json(orient="records", lines=True).encode(),
        "a.parquet": table.to_parquet(compression=None),
        "a.xlsx": workbook.getvalue(),
    }


def model_files(chance: Random, *more: str) -> dict[str, bytes]:
    folder = chance.choice(sorted(path.parent for path in MODELS.glob(f"*/{MAP_FILE}")))
    paths = (folder / name for name in (MODEL_FILE, FILE_NAME, MAP_FILE, PHRASES_FILE, *more))
    return {path.name: path.read_bytes() for path in paths if path.exists()}


def use(folder: Path) -> None:
    """A model that loads must work."""
    atlas = read_opening_map(model := apovae_core.load(folder))
    model.decode(model.encode([SENTENCE]))
    model.decode(model.encode([atlas.guide_at(1)]))
    if model.task == "dialogue":
        apovae_core.reply(model, [SENTENCE], n=1)
    assert math.isfinite(atlas.disk.reach) and len(atlas.topic_numbers()) == len(atlas)


def fuzz_reader(chance: Random, _: Path) -> None:
    name = chance.choice(sorted(tables()))
    content = damaged_file(name, tables()[name], chance)
    given_name = chance.choice(sorted(tables())) if chance.random() < 0.1 else name
    options = ReadOptions(split=chance.choice(["lines", "sentences"]))
    reading = read_bytes(content, given_name, options)
    assert len(reading.texts) == len(reading.columns) > 0 and "".join(reading.texts).encode()


def fuzz_model(chance: Random, folder: Path) -> None:
    for name, content in with_one_damaged(model_files(chance), chance).items():
        (folder / name).write_bytes(content)
    use(folder)


def fuzz_archive(chance: Random, folder: Path) -> None:
    content = damaged_file("a.zip", zipped(model_files(chance, "sentences.parquet")), chance)
    try:
        imported = archive.unpack(Workspace(folder), content, "a.zip")
    except UserError:
        assert not list(Workspace(folder).models.glob("*")), "a refusal left files behind"
        raise
    use(imported.path)


@cache
def served() -> Atlas:
    return read_opening_map(apovae_core.load(MODELS / "farm"))


def fuzz_decode(chance: Random, _: Path) -> None:
    rays: list[dict[str, Any]] = [
        {},
        {"dot": 1},
        {"text": SENTENCE},
        {"between": [SENTENCE, "A cat sings."]},
    ]
    questions: list[dict[str, Any]] = [
        dict(ask="decode", ray={"angle": 1, **ray}, depths=[1, 2]) for ray in rays
    ]
    questions += [dict(ask="dot", dot=0), dict(ask="branch", text=SENTENCE, seed=0)]
    question = json.dumps(chance.choice(questions) | {"map": publish(served())})
    message = damaged_file("a.json", question.encode(), chance).decode(errors="replace")
    reply = asyncio.run(answer(message))
    json.dumps(reply, allow_nan=False)
    if "error" in reply:
        raise UserError(str(reply["error"]))


TARGETS: dict[str, Callable[[Random, Path], None]] = {
    "reader": fuzz_reader,
    "model": fuzz_model,
    "archive": fuzz_archive,
    "decode": fuzz_decode,
}


@contextmanager
def capped(case: str) -> Iterator[None]:
    """Ends the process, since a thread can interrupt neither a library's loop nor its growth."""
    deadline, finished = time.monotonic() + MOST_SECONDS, threading.Event()

    def watch() -> None:
        while not finished.wait(0.02):
            if time.monotonic() > deadline or psutil.Process().memory_info().rss > MOST_BYTES:
                print(f"{case} passed the cap on time or memory.", flush=True)
                os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def outcome(target: str, number: int, scratch: Path) -> str:
    case, folder = f"{target} {number}", scratch / "case"
    folder.mkdir()
    try:
        with capped(case):
            TARGETS[target](Random(case), folder)
    except BaseException as error:  # a Rust library's panic is no Exception
        if isinstance(error, KeyboardInterrupt):
            raise
        if isinstance(error, UserError) and "\n" not in str(error) and len(str(error)) < 1000:
            return "refused"
        print(f"{case} failed:", *traceback.format_exception(error, limit=-2), flush=True)
        return "failed"
    finally:
        shutil.rmtree(folder)
    return "read"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=TARGETS, action="append")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int, default=500)
    given, failures = parser.parse_args(), 0
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["APOVAE_HOME"] = scratch
        for target in given.target or TARGETS:
            numbers = range(given.first, given.first + given.cases)
            counts = Counter(outcome(target, number, Path(scratch)) for number in numbers)
            print(json.dumps({"target": target, **counts}), flush=True)
            failures += counts["failed"]
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
