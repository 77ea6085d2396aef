"""Two real processes on loopback, joined by gloo."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import safetensors.torch
import torch

from apovae_core import UserError, load
from apovae_core.catalog import CHECKPOINT_FILE
from apovae_core.model.manifest import read_manifest
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.team import Team
from harness import free_port

RECIPES = ["tree", "apo-vae-vamp", "tree-dialogue", "apo-vae-transfer", "cvae-co", "dialog-wae"]
PATIENCE = 300


def start(rank, port, *arguments, **options):
    """As torchrun would on a machine of its own."""
    place = dict(RANK=rank, LOCAL_RANK=0, WORLD_SIZE=2, MASTER_ADDR="127.0.0.1", MASTER_PORT=port)
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | {k: str(v) for k, v in place.items()}
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return psutil.Popen([sys.executable, *arguments], env=environment, **pipes, **options)


def ended(processes):
    try:
        return [(process.communicate(timeout=PATIENCE)[0], process.wait()) for process in processes]
    finally:
        for process in processes:
            if process.poll() is None:
                process.kill()


@pytest.fixture(scope="module")
def found(sentences, small_recipe, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("team"), free_port()
    recipes = {name: small_recipe("tree" if "tree" in name else name) for name in RECIPES}
    recipes["cvae-co"] |= dict(co_steps=2)
    recipes["vae"] = small_recipe("vae") | dict(batch=25)  # which two cannot share evenly
    (folder / "given.json").write_text(json.dumps([sentences, recipes]))
    member = Path(__file__).with_name("team_member.py")
    for output, status in ended([start(rank, port, member, folder) for rank in (0, 1)]):
        assert status == 0, output
    return lambda name: safetensors.torch.load_file(folder / f"{name}.safetensors")


@pytest.mark.parametrize("rank", [0, 1])
def test_with_fixed_noise_the_gradients_are_those_of_one_process(found, rank):
    alone = found(f"gradients-alone-{rank}")
    assert all(values.any() for values in alone.values())
    torch.testing.assert_close(found(f"gradients-{rank}"), alone)


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_phase_learns_and_the_ranks_stay_identical(found, recipe):
    ours, first = found(f"{recipe}-0"), found(f"{recipe}-first-0")
    torch.testing.assert_close(ours, found(f"{recipe}-1"), atol=0, rtol=0)
    moved = {name.split("/")[0] for name in ours if not torch.equal(ours[name], first[name])}
    assert moved == {name.split("/")[0] for name in ours} and len(moved) > 1


def test_one_rank_writes_and_a_killed_run_resumes_to_the_same_weights(
    sentences, small_settings, tmp_path
):
    (text := tmp_path / "farm.txt").write_text("\n".join(sentences))
    settings = [f"--set={k}={v}" for k, v in (small_settings | dict(map_size=2, beam=1)).items()]
    train = ["-m", "apovae_core", "train", text, "--steps=60", "--save-every=10", "--device=cpu"]
    train += [*settings, "--out=model"]
    machines = [tmp_path / name for name in ("leader", "follower", "whole")]
    for machine in machines:
        machine.mkdir()
    model, whole = machines[0] / "model", machines[2] / "model"

    def start_both(*more):
        port = free_port()
        return [start(rank, port, *train, *more, cwd=machines[rank]) for rank in (0, 1)]

    leader, follower = both = start_both()
    while not (model / CHECKPOINT_FILE).exists() and leader.poll() is None:
        time.sleep(0.01)
    follower.kill()
    (output, status), _ = ended(both)
    assert status == 2 and "Another process of this run has ended" in output, output
    assert "Traceback" not in output and read_manifest(model).steps < 60

    (said, first), (unsaid, second) = ended(start_both("--resume"))
    assert (first, second) == (0, 0), said + unsaid
    assert "step 60" in said and "step" not in unsaid
    assert not list(machines[1].iterdir())
    assert load(model).encode(["A dog runs."]).isfinite().all()

    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    torchrun.append(f"--master-port={free_port()}")
    subprocess.run(
        [sys.executable, *torchrun, *train],
        cwd=machines[2],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        check=True,
        timeout=PATIENCE,
    )
    ours, theirs = (safetensors.torch.load_file(path / CHECKPOINT_FILE) for path in (model, whole))
    torch.testing.assert_close(ours, theirs, atol=0, rtol=0)


@pytest.mark.parametrize(
    ("recipe", "settings", "cause"),
    [("lag-vae", {}, "needs one process"), ("vae", dict(batch=3), "too small for 4 processes")],
)
def test_what_cannot_be_shared_is_refused(recipe, settings, cause):
    with pytest.raises(UserError, match=cause):
        Team(0, 4).require_fit(resolve_recipe(recipe, settings))


def test_each_process_of_a_machine_takes_its_own_gpu():
    assert Team(rank=5, size=8, local_rank=1).device_name("cuda") == "cuda:1"
    with pytest.raises(UserError, match="auto, cpu or cuda"):
        Team(size=2).device_name("cuda:0")
