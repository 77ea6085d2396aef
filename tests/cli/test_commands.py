import csv
import json
import os
import socket
import subprocess
import sys
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import apovae_core
from apovae.app.cli import main
from harness import free_port

LONG = "A tall farmer carries a red basket behind the old barn."


@pytest.fixture
def apovae(capsys, monkeypatch, tiny_model, tmp_path):
    """Runs a command in this process, with MODEL and FILE standing for real ones."""
    (tmp_path / "pets.csv").write_text(
        f"id,text,depth\n7,A dog runs.,x\n8,=A zebra,y\n9,{LONG},z\n"
    )
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        real = {"MODEL": str(tiny_model._folder), "FILE": "pets.csv"}
        monkeypatch.setattr(sys, "argv", ["apovae", *(real.get(a, a) for a in arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def lines(apovae):
    def run(*arguments):
        status, out, err = apovae(*arguments, "--json")
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run


def test_models_lists_the_shipped_one(lines):
    assert lines("models")[0].items() >= dict(name="captions", task="text", recipe="tree").items()


def test_read_prints_the_text_with_the_other_columns(lines):
    assert lines("read", "FILE")[0] == {"text": "A dog runs.", "id": "7", "depth": "x"}


def test_encode_prints_each_point_and_keeps_the_files_own_depth_apart(lines, tiny_model):
    first, second, _ = lines("encode", "MODEL", "FILE")
    z = tiny_model.encode(["A dog runs."])[0]
    assert first["z"] == pytest.approx(z.tolist(), abs=1e-5)
    assert first["depth"] == pytest.approx(float(tiny_model.depth(z)))
    assert (first["length"], first["unknown"], first["depth (file)"]) == (4, [], "x")
    assert second["unknown"] == ["=", "zebra"]


def test_encode_gives_the_same_map_as_json_and_as_csv(lines, apovae, tmp_path):
    printed = lines("encode", "MODEL", "FILE", "--map")
    apovae("encode", "MODEL", "FILE", "--out", "rows.csv")
    saved = list(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    for name in ("row", "x", "y", "topic", "id"):
        assert [row[name] for row in saved] == [str(row[name]) for row in printed]
    assert saved[1]["text"] == "'=A zebra"


def test_a_rays_steps_divide_the_sentences_depth_evenly(lines, tiny_model):
    steps, whole = lines("ray", "MODEL", LONG, "--steps", "4"), tiny_model.encode([LONG])
    depth = float(tiny_model.depth(whole))
    assert [step["depth"] for step in steps] == pytest.approx([depth * k / 4 for k in (1, 2, 3, 4)])
    assert steps[-1]["text"] == tiny_model.decode(whole)[0]


def test_interpolate_includes_both_ends_and_an_arc_is_deeper_than_a_geodesic(lines, tiny_model):
    ends = [LONG, "A small cat eats an apple at night."]
    steps, arc = (lines("interpolate", "MODEL", *ends, *path) for path in ([], ["--path", "arc"]))
    assert [step["t"] for step in steps] == [k / 8 for k in range(9)]
    assert [steps[0]["text"], steps[-1]["text"]] == tiny_model.decode(tiny_model.encode(ends))
    assert arc[4]["depth"] > steps[4]["depth"]


def test_samples_follow_their_seed(lines):
    first, again, other = (lines("sample", "MODEL", "-n", "5", "--seed", s) for s in "001")
    assert first == again != other
    assert len({row["text"] for row in first}) == 5


def test_what_train_makes_can_be_evaluated_and_plotted(lines, apovae, small_settings, tmp_path):
    settings = [f"--set={key}={value}" for key, value in (small_settings | {"map_size": 3}).items()]
    saves = lines("train", "FILE", "--out", "mine", "--steps", "4", "--save-every", "2", *settings)
    assert [save["step"] for save in saves] == [2, 4]
    (figures,) = lines("evaluate", "mine", "FILE")
    assert (figures["order"], figures["ppl_dual"]) == (pytest.approx(1), None)
    assert apovae("plot", "mine", "FILE", "--out", "a.svg", "--pin", "A dog")[0] == 0
    assert "1. A dog" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ray", "nothing", "A dog."], "no model 'nothing'"),
        (["ray", "MODEL", "  "], "empty"),
        (["ray", "MODEL", "dog " * 30], "too long"),
        (["ray", "MODEL", "A dog.", "--steps", "0"], "steps must be"),
        (["interpolate", "MODEL", "A dog."], "Missing argument"),
        (["encode", "MODEL", "missing.txt"], "missing.txt"),
        (["encode", "MODEL", "FILE", "--out", "pets.csv"], "the file being read"),
        (["read", "FILE", "--column", "words"], "'words'"),
        (["train", "FILE", "--out", "x", "--set", "latnet=4"], "latent"),
        (["app", "--port", "70000"], "65535"),
    ],
)
def test_a_mistake_is_one_line_and_exit_code_2(apovae, arguments, cause):
    status, out, err = apovae(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_port_in_use_is_named(apovae):
    with socket.create_server(("127.0.0.1", port := free_port())):
        status, _, err = apovae("app", "--port", str(port))
    assert status == 2 and "in use" in err


def test_the_core_reads_without_torch_or_streamlit_and_writes_utf_8_in_any_locale(tmp_path):
    (tmp_path / "a.txt").write_text("A dog 🐕 runs.", encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "apovae_core", "read", tmp_path / "a.txt"]
    locale = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    done = subprocess.run(command, capture_output=True, env=os.environ | locale, check=True)
    assert "🐕" in done.stdout.decode()
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "pandas" in imported and not imported & {"torch", "streamlit"}


def test_every_public_name_loads():
    assert all(callable(getattr(apovae_core, name)) for name in apovae_core.__all__)


def test_parquet_ids_gaps_and_dates_are_printed_as_they_were_stored(lines):
    columns = {
        "text": ["A dog runs.", "A cat sings."],
        "id": [2**60 + 1, None],
        "seen": [True, None],
        "score": [None, 0.5],
        "day": [datetime(2020, 1, 2), None],
    }
    pq.write_table(pa.table(columns), "a.parquet")
    first, second = lines("read", "a.parquet")
    assert first == dict(text="A dog runs.", id=2**60 + 1, seen=True, score=None, day="2020-01-02")
    assert second == dict(text="A cat sings.", id=None, seen=None, score=0.5, day=None)


@pytest.fixture
def small_flags(small_recipe):
    settings = small_recipe("vae") | dict(map_size=3, max_length=14)
    return [f"--set={key}={value}" for key, value in settings.items()]


def test_compare_prints_a_line_a_run_or_a_table(lines, apovae, small_flags):
    command = "compare FILE --test FILE --recipes vae,ivae --out c --steps 2 --seeds 2 --samples 2"
    arguments = [*command.split(), "--skip=rays,generation", *small_flags]
    rows = lines(*arguments)
    assert [(row["recipe"], row["seed"], row["tokens"]) for row in rows] == [
        (recipe, seed, 22) for seed in (0, 1) for recipe in ("vae", "ivae")
    ]
    assert '"tokens": 22,' in apovae(*arguments, "--json")[1]
    status, out, err = apovae(*arguments)
    assert status == 0 and len(out.splitlines()) == 3 and "±" in out
    assert "no valid perplexity" in err


def test_a_sphere_has_paths_and_projections_but_no_depths(lines, apovae, small_flags, tmp_path):
    lines("train", "FILE", "--recipe=vmf-vae", "--out=m", "--steps=2", *small_flags)
    for arguments in ("interpolate m dog cat --path=arc", "sample m -n2", "encode m FILE --map"):
        assert {row["depth"] for row in lines(*arguments.split())} == {None}
    for name in ("a.svg", "a.html"):
        assert apovae("plot", "m", "FILE", "--out", name)[0] == 0
        assert "A sphere has no root" in (tmp_path / name).read_text(encoding="utf-8")
    (figures,) = lines("evaluate", "m", "FILE", "--samples=2", "--skip=generation")
    assert figures["order"] is None and figures["kl"] > 0
    status, _, err = apovae("ray", "m", "dog")
    assert status == 2 and "on a sphere" in err


def test_a_language_model_is_sampled_and_measured_but_has_no_points(lines, apovae, small_flags):
    lines("train", "FILE", "--recipe=lm", "--out=m", "--steps=2", *small_flags)
    assert len({row["text"] for row in lines("sample", "m", "-n3")}) == 3
    (figures,) = lines("evaluate", "m", "FILE")
    assert figures["ppl_iw"] > 1 and figures["ppl_reverse"] > 1 and figures["bleu"] is None
    for arguments in ("ray m dog", "interpolate m dog cat", "plot m --out a.svg", "encode m FILE"):
        status, _, err = apovae(*arguments.split())
        assert status == 2 and "no latent space" in err and len(err.splitlines()) == 1


def test_probe_prints_an_accuracy_for_each_share_and_draw(lines):
    rows = lines("probe", "MODEL", "FILE", "--test=pets.csv", "--label-column=id", "--shares=0.5,1")
    assert [row["share"] for row in rows] == [0.5, 0.5, 0.5, 1] and rows[-1]["accuracy"] == 1


def test_transfer_prints_each_sentence_over_its_rewrite(apovae, lines, tmp_path):
    (tmp_path / "one.txt").write_text("The soup was terrible.")
    (row,) = lines("transfer", "reviews", "one.txt", "--to=Positive")
    status, out, _ = apovae("transfer", "reviews", "one.txt", "--to=positive")
    source, rewrite = out.splitlines()
    assert (status, source) == (0, "The soup was [terrible].")
    assert rewrite.replace("[", "").replace("]", "") == f"  → {row['output']}"
    status, _, err = apovae("transfer", "reviews", "one.txt", "--to=cheerful")
    assert status == 2 and "negative, positive" in err and err.count("\n") == 1


def test_reply_prints_each_context_over_its_replies(apovae, lines, tmp_path):
    (tmp_path / "one.txt").write_text(context := "Hello! __eou__ Where are you going?")
    (row,) = lines("reply", "dailydialog", "one.txt", "-n", "3")
    status, out, _ = apovae("reply", "dailydialog", "one.txt", "-n", "3")
    assert (status, row["context"], len(row["replies"])) == (0, context, 3)
    assert out.splitlines() == [context, *(f"  → {text}" for text in row["replies"])]
    status, _, err = apovae("reply", "captions", "one.txt")
    assert status == 2 and "not for dialogue" in err
