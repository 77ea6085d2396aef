"""The commands. Each imports what it needs when it runs, since torch takes seconds to load."""

import typer

from apovae_core.cli.comparing import compare
from apovae_core.cli.on_files import encode, plot, read
from apovae_core.cli.on_models import evaluate, models, probe
from apovae_core.cli.on_sentences import interpolate, ray, sample
from apovae_core.cli.on_tasks import reply, transfer
from apovae_core.cli.training import train

commands = typer.Typer(
    help="Sentences in hyperbolic space: general near the root, specific near the rim.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)


@commands.callback(invoke_without_command=True)
def _help_when_bare(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


for command in (
    models,
    read,
    encode,
    plot,
    ray,
    interpolate,
    sample,
    transfer,
    reply,
    train,
    evaluate,
    probe,
    compare,
):
    commands.command()(command)
