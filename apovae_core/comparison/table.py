"""Results as one table: means over the seeds, with 95% intervals."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import regex

from apovae_core.comparison.results import Result
from apovae_core.evaluation.figures import DUAL_NOTE

_INTERVAL_NOTE = "Means over the seeds, ± half of a 95% Student's t interval."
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


def notes(summary: pd.DataFrame) -> list[str]:
    has_intervals = any(name.endswith("_ci95") for name in summary)
    return [_INTERVAL_NOTE] * has_intervals + [DUAL_NOTE] * ("ppl_dual" in summary)


def to_markdown(summary: pd.DataFrame) -> str:
    header, *rows = [
        [regex.sub(r"[\\`*\[\]<>|&!~$]|\b_|_\b", r"\\\g<0>", cell) for cell in row]
        for row in _grid(summary)
    ]
    rule = [":--", *["--:"] * (len(header) - 1)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return "\n\n".join([table, *notes(summary)]) + "\n"


def to_latex(summary: pd.DataFrame) -> str:
    """It needs the booktabs package."""

    def escaped(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in text)

    # The empty group keeps a leading [ or * from being read as an argument of the line break.
    header, *rows = ["{}" + " & ".join(map(escaped, row)) + r" \\" for row in _grid(summary)]
    columns = "l" + "r" * header.count(" & ")
    lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    lines += [header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    caption = escaped(" ".join(notes(summary)))
    return "\n".join([*lines, *[rf"\caption{{{caption}}}"] * bool(caption), r"\end{table}", ""])


def _grid(summary: pd.DataFrame) -> list[list[str]]:
    table = for_reading(summary)
    return [[" ".join(cell.split()) for cell in row] for row in (table.columns, *table.to_numpy())]


def _decimals(values: pd.Series) -> int:
    if (values % 1 == 0).all():
        return 0
    typical = values.abs().median()
    return 3 if typical < 1 else 2 if typical < 10 else 1


def _cell(mean: float, half: float, places: int) -> str:
    def written(value: float) -> str:
        return f"{value:.2e}" if abs(value) >= 1e7 else f"{value:z,.{places}f}"

    if math.isnan(mean):
        return "–"
    if mean > _OVERFLOW:
        return f"> {_OVERFLOW:.0e}"
    return f"{written(mean)} ± {written(half)}" if half > 0 else written(mean)
