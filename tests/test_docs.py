"""The docs' links lead somewhere, their commands are valid, and the manual's examples run."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from string import Template

import pytest
import typer

from apovae.app.cli import commands, main
from apovae_core.training.recipes import resolve_recipe

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("pretrained/*/README.md")])
MANUAL = ["commands", "files", "training", "evaluation", "tasks"]
NEEDING_A_CORPUS = ("news", "yahoo", "yelp")
SHORT_RUN = ["--steps=2", "--set=map_size=2", "--set=batch=4", "--set=beam=1"]
SMALL = ["--set=width=8", "--set=hidden=8", "--set=encoder_hidden=8", "--set=critic_hidden=8"]
SHRUNK = {
    "train": SHORT_RUN,
    "compare": [*SHORT_RUN, *SMALL, "--seeds=1", "--samples=1", "--skip=rays,generation"],
    "evaluate": ["--contexts=3", "--skip=rays"],
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def shell_lines(page):
    """As lists of words, with the page's variables filled in."""
    variables = {}
    script = "".join(blocks(page, "sh")).replace("\\\n", " ")
    for name, value, line in re.findall(r'(?m)^(\w+)="([^"]*)"|^(.+)', script):
        filled = Template(value or line).safe_substitute(variables)
        if name:
            variables[name] = filled
        elif words := shlex.split(filled, comments=True):
            yield words


def apovae_lines(page):
    for words in shell_lines(page):
        if words[0] in ("apovae", "torchrun"):
            yield words[1 if words[0] == "apovae" else words.index("apovae_core") + 1 :]


@pytest.fixture
def apovae(monkeypatch, capsys):
    def run(words):
        monkeypatch.setattr(sys, "argv", ["apovae", *words])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert not ended.value.code, (words, err)
        return out

    return run


@each_page
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_commands_name_real_scripts_options_and_settings(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for words in shell_lines(page):
        assert words[0] != "python" or Path(words[1]).is_file(), words
    for name, *words in apovae_lines(page):
        given = typer.main.get_command(commands).commands[name].make_context(name, words).params
        changes = [*(given.get("settings") or ()), *(given.get("sweep") or ())]
        settings = dict(change.split(",")[0].split("=", 1) for change in changes)
        for recipe in filter(None, given.get("recipes", given.get("recipe", "")).split(",")):
            resolve_recipe(recipe, settings)


@pytest.mark.parametrize("name", MANUAL)
def test_the_manuals_commands_run(name, apovae, sentences, task_files, tmp_path, monkeypatch):
    """On made-up files, for two steps. Those for torchrun run in this one process."""
    monkeypatch.chdir(tmp_path)
    for file in ("sentences", "train", "valid", "test", "held-out", "contexts"):
        Path(f"{file}.txt").write_text("\n".join(sentences[: 3 if file == "contexts" else 40]))
    for file in ("talks.txt", "more-talks.txt"):
        Path(file).write_text("\n".join(task_files["dialogue"].read_text().split("\n")[:10]))
    Path("glove.txt").write_text("a 1 0\ndog 0 1")
    rows = task_files["transfer"].read_text().replace("glad", "positive").split("\n")
    for file, some in (("reviews.csv", rows[1:40]), ("more-reviews.csv", rows[40:50])):
        Path(file).write_text("\n".join([rows[0], *some]))
    lines = list(apovae_lines(ROOT / "docs" / f"{name}.md"))
    runnable = [
        words for words in lines if not words[1:2] or not words[1].startswith(NEEDING_A_CORPUS)
    ]
    assert runnable
    for words in runnable:
        shutil.rmtree("shared", ignore_errors=True)  # two examples of torchrun both write it
        apovae([*words, *SHRUNK.get(words[0], [])])


def test_the_readme_shows_what_its_commands_print(apovae):
    (block,) = blocks(ROOT / "README.md", "console")
    command, *shown = block.splitlines()
    assert apovae(shlex.split(command)[2:]).splitlines() == shown


def test_the_python_examples_run():
    names = {}
    exec("\n".join(blocks(ROOT / "docs" / "python.md", "python")), names)
    assert len(names["figure"].data[0].x) == 3
