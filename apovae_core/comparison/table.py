"""Results as one table: means over the seeds, with 95% intervals."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from apovae_core.comparison.results import Result
from apovae_core.evaluation.figures import DUAL_NOTE
from apovae_core.explore import tables

_INTERVAL_NOTE = "Means over the seeds, ± half of a 95% Student's t interval."
_FOREIGN_NOTE = (
    "A model with its recipe in brackets was trained elsewhere: it may have seen this text, and "
    "its perplexity is over its own vocabulary."
)
_OVERFLOW = 1e300  # a perplexity stops a little past this
_HEAD = ["recipe", "seeds", "steps"]
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"±": r"$\pm$", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


def summarise(results: Sequence[Result]) -> pd.DataFrame:
    """A row a recipe. Each figure that any has is followed by its interval's half-width."""
    groups = defaultdict[tuple[str, int], list[Result]](list)
    for result in results:
        if result.figures:
            groups[result.label, result.steps].append(result)
    rows = []
    for (label, steps), group in groups.items():
        row: dict[str, object] = dict(zip(_HEAD, (label, len(group), steps), strict=True))
        for name in group[0].figures:
            values = [value for r in group if (value := r.figures.get(name)) is not None]
            row[name], row[f"{name}_ci95"] = mean_and_interval(values)
        rows.append(row)
    return pd.DataFrame(rows or None, columns=None if rows else _HEAD).dropna(axis=1, how="all")


def mean_and_interval(values: Sequence[float]) -> tuple[float, float]:
    from scipy.stats import sem, t  # slow to import

    if len(set(values)) < 2:
        return (values[0] if values else math.nan), (0.0 if len(values) > 1 else math.nan)
    scale = max(map(abs, values))  # or the squares of vast perplexities would overflow
    half = t.ppf(0.975, len(values) - 1) * sem(np.divide(values, scale)) * scale
    return float(np.mean(values)), float(half)


def for_reading(summary: pd.DataFrame) -> pd.DataFrame:
    """Each figure and its interval as one cell of text."""
    cells = {"recipe": list(summary.get("recipe", []))}
    for name in [name for name in summary.columns[1:] if not name.endswith("_ci95")]:
        halves = summary.get(f"{name}_ci95", [math.nan] * len(summary))
        places = _decimals(summary[name].dropna())
        cells[name] = [_cell(*both, places) for both in zip(summary[name], halves, strict=True)]
    return pd.DataFrame(cells)


def notes(results: Sequence[Result]) -> list[str]:
    measured = [result for result in results if result.figures]
    diverged = "; ".join(f"{r.label}, seed {r.seed}" for r in results if r.diverged)
    needed = {
        _INTERVAL_NOTE: len({result.label for result in measured}) < len(measured),
        DUAL_NOTE: any(result.figures.get("ppl_dual") is not None for result in measured),
        _FOREIGN_NOTE: any(result.model for result in measured),
        f"Diverged, and left out: {diverged}.": bool(diverged),
    }
    return [note for note, is_needed in needed.items() if is_needed]


def to_csv(results: Sequence[Result]) -> bytes:
    return tables.to_csv(summarise(results))


def to_markdown(results: Sequence[Result]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&!~$]|\b_|_\b", r"\\\g<0>", text)

    header, *rows = [list(map(escaped, row)) for row in _grid(results)]
    rule = [":--", *["--:"] * (len(header) - 1)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return "\n\n".join([table, *map(escaped, notes(results))]) + "\n"


def to_latex(results: Sequence[Result]) -> str:
    """It needs the booktabs package."""

    def escaped(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in text)

    # The empty group keeps a leading [ or * from being read as an argument of the line break.
    header, *rows = ["{}" + " & ".join(map(escaped, row)) + r" \\" for row in _grid(results)]
    columns = "l" + "r" * header.count(" & ")
    lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    lines += [header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    caption = escaped(" ".join(notes(results)))
    return "\n".join([*lines, *[rf"\caption{{{caption}}}"] * bool(caption), r"\end{table}", ""])


def _grid(results: Sequence[Result]) -> list[list[str]]:
    table = for_reading(summarise(results))
    return [[" ".join(cell.split()) for cell in row] for row in (table.columns, *table.to_numpy())]


def _decimals(values: pd.Series) -> int:
    if (values % 1 == 0).all():
        return 0
    typical = values.abs().median()
    return 3 if typical < 1 else 2 if typical < 10 else 1


def _cell(mean: float, half: float, places: int) -> str:
    if abs(mean) >= 10:  # about four digits, whatever the rest of its column needs
        places = min(places, 1 if abs(mean) < 1000 else 0)

    def written(value: float) -> str:
        return f"{value:.1e}" if abs(value) >= 1e6 else f"{value:z,.{places}f}"

    if math.isnan(mean):
        return "–"
    if mean > _OVERFLOW:
        return f"> {_OVERFLOW:.0e}"
    return f"{written(mean)} ± {written(half)}" if round(half, places) > 0 else written(mean)
