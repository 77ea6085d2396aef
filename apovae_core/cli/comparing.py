"""The command that compares recipes."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from apovae_core.cli import options
from apovae_core.cli.on_files import remark_reading
from apovae_core.cli.options import Column, Encoding, File, Json, LabelColumn, Split
from apovae_core.cli.output import print_rows, records, remark
from apovae_core.evaluation.figures import CONTEXTS
from apovae_core.training.watcher import Stopped


def compare(
    file: File,
    out: Annotated[Path, Option(help="The folder for the models, tables and curves.")],
    recipes: Annotated[str, Option(metavar="A,B", help="Names, or TOML files.")] = "",
    model: Annotated[list[str] | None, Option(help="A trained model to measure too.")] = None,
    valid: Annotated[Path | None, Option(help="Held-out sentences for the curves.")] = None,
    test: Annotated[Path | None, Option(help="Those for the table; else --valid's.")] = None,
    pairs: options.TrainingPairs = None,
    seeds: Annotated[int, Option(help="Runs of each recipe, with the seeds from 0 up.")] = 3,
    steps: Annotated[int, Option(help="Steps of each run.")] = 1000,
    settings: options.Settings = None,
    sweep: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="Try each value of a setting.")
    ] = None,
    samples: options.Samples = 50,
    skip: options.Skip = "",
    vectors: options.Vectors = None,
    contexts: options.Contexts = CONTEXTS,
    threads: options.Threads = None,
    device: options.Device = "auto",
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
    ticket: options.Ticket = None,
) -> None:
    """Train recipes at equal steps and measure them. Run it again to go on where it stopped."""
    from apovae_core.comparison.plan import Plan
    from apovae_core.progress import progress_bar
    from apovae_core.runs.folder import RunFolder
    from apovae_core.runs.live import LiveWatcher

    swept: dict[str, str] = {}
    for key, values in options.assignments("--sweep", sweep or []):
        swept[key] = f"{swept.get(key, '')},{values}"
    plan = Plan(
        recipes=options.items(recipes),
        models=model or [],
        seeds=seeds,
        steps=steps,
        settings=dict(options.assignments("--set", settings or [])),
        sweep={key: options.items(values) for key, values in swept.items()},
        samples=samples,
        skip=options.items(skip),
        threads=threads,
        device=device,
        vectors=str(vectors) if vectors else None,
        contexts=contexts,
    )
    task = plan.task()
    out = out.expanduser()
    with progress_bar() as progress, suppress(Stopped):
        if ticket:
            progress = LiveWatcher.after_waiting(out).progress
        from apovae_core.comparison.run import Comparison
        from apovae_core.comparison.table import for_reading, notes, summarise
        from apovae_core.sources import read_source
        from apovae_core.text.reading import ReadOptions
        from apovae_core.training.hardware import keep_freed_memory
        from apovae_core.training.material import Material

        keep_freed_memory()
        how = ReadOptions(column, label_column, encoding, split)
        reading = read_source(file, how, progress)
        text = Material.read(reading, valid, pairs or (), how, progress, task)
        held_out = read_source(test, how, progress) if test else None
        comparison, results = Comparison(plan, text, held_out, out), []
        remark_reading(reading, task)
        for result in comparison.run(progress, remark):
            results.append(result)
            if json:
                print_rows([result.row()], as_json=True)
        if ticket:
            RunFolder(out).finish_mark.touch()
        if not json:
            print_rows(records(for_reading(summarise(results))), as_json=False)
        for note in (*notes(results), f"The tables and curves are in {out}."):
            remark(note)
