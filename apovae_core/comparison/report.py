"""The files in which a comparison's folder sums itself up."""

from pathlib import Path

import filelock
import pandas as pd

from apovae_core.comparison import table
from apovae_core.comparison.curves import CURVES, curve_figure, curve_table
from apovae_core.comparison.results import read_results
from apovae_core.explore.tables import to_csv
from apovae_core.figures.interactive import TOOLBAR
from apovae_core.files import write_output


def write_report(out: Path) -> None:
    """Of every run in the folder, so that several commands can fill one table."""
    with filelock.FileLock(out / "report.lock"):
        results = read_results(out)
        checks = curve_table(results)
        files = {
            "runs.jsonl": "".join(
                f"{r.model_dump_json()}\n" for r in results if r.figures
            ).encode(),
            "runs.csv": to_csv(pd.DataFrame([r.row() for r in results if r.figures])),
            "table.csv": table.to_csv(results),
            "table.md": table.to_markdown(results).encode(),
            "table.tex": table.to_latex(results).encode(),
            "curves.csv": to_csv(checks),
            "curves.html": _page_of_curves(checks).encode(),
        }
        for name, content in files.items():
            write_output(out / name, content)


def _page_of_curves(checks: pd.DataFrame) -> str:
    charts = [
        curve_figure(checks, name)
        .update_layout(template="plotly_white", height=480)
        .to_html(full_html=False, include_plotlyjs=number == 0, config=TOOLBAR)
        for number, name in enumerate(name for name in CURVES if name in checks)
    ]
    return f'<!doctype html><meta charset="utf-8"><title>Learning curves</title>{"".join(charts)}'
