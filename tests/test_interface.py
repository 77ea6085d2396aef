"""The public interface, as released. A line of interface.txt may be added, and never changed."""

import inspect
from pathlib import Path

import typer

import apovae_core
from apovae.app.cli import commands
from apovae.app.sitemap import PAGES
from apovae_core.training.named_recipes import RECIPES
from apovae_core.training.recipes import Recipe

PINNED = Path(__file__).with_name("interface.txt")


def python_lines():
    public = {name: getattr(apovae_core, name) for name in apovae_core.__all__}
    public |= {f"Model.{k}": v for k, v in vars(apovae_core.Model).items() if k[0] != "_"}
    for name, thing in public.items():
        yield f"python {name}"
        if inspect.isfunction(thing):
            for place, each in enumerate(inspect.signature(thing).parameters.values()):
                where = "keyword" if each.kind is each.KEYWORD_ONLY else f"place {place}"
                default = "required" if each.default is each.empty else f"default {each.default!r}"
                yield f"python {name} {each.name}: {where}, {default}"


def command_lines():
    for name, command in typer.main.get_command(commands).commands.items():
        yield f"command {name}"
        for place, each in enumerate(command.params):
            default = "required" if each.required else f"default {each.default!r}"
            if each.param_type_name == "argument":
                yield f"command {name} argument {place}: {default}"
            elif not each.hidden:
                yield from (f"command {name} {flag}: {default}" for flag in each.opts)


def interface():
    return [
        *python_lines(),
        *command_lines(),
        *(f"recipe {name}" for name in RECIPES),
        *(f"setting {name}" for name in Recipe.model_fields),
        *(f"page {name}" for name in PAGES),
    ]


def test_nothing_released_is_gone_or_changed():
    assert sorted({*PINNED.read_text(encoding="utf-8").splitlines()} - {*interface()}) == []


def test_whatever_is_public_has_been_pinned_on_purpose():
    assert sorted({*interface()} - {*PINNED.read_text(encoding="utf-8").splitlines()}) == []


def test_a_mistake_can_be_caught_as_a_value_error():
    assert issubclass(apovae_core.UserError, ValueError)
