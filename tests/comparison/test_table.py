"""The table, its intervals and its formats."""

import math

import pytest

from apovae_core.comparison.curves import curve_figure, curve_table
from apovae_core.comparison.results import Result
from apovae_core.comparison.shipped import SHIPPED, shipped_results
from apovae_core.comparison.table import for_reading, summarise, to_csv, to_latex, to_markdown


def result(recipe, seed=0, curve=(), **figures):
    return Result(
        recipe=recipe, seed=seed, steps=5, begun_at=0, trained_on="", curve=curve, figures=figures
    )


def test_an_interval_is_students_and_one_seed_has_none():
    runs = [result("a", seed, kl=kl, bleu=None) for seed, kl in enumerate([1, 2, 3.0])]
    summary = summarise([*runs, result("b", kl=7.25, bleu=None), result("unfinished")])
    assert list(summary) == ["recipe", "seeds", "steps", "kl", "kl_ci95"]
    assert summary["kl_ci95"][0] == pytest.approx(4.303 / math.sqrt(3), abs=1e-3)
    assert for_reading(summary)["kl"].tolist() == ["2.00 ± 2.48", "7.25"]


def test_a_dual_perplexity_comes_with_its_warning_in_every_written_form():
    runs = [result("a", ppl_elbo=900, ppl_dual=50)]
    assert all("no valid perplexity" in write(runs) for write in (to_markdown, to_latex))
    assert "valid" not in to_markdown([result("a", ppl_elbo=900)])


def test_a_name_stays_text():
    runs = [result("=a|b_ $<i>\\", kl=1, curve=[dict(step=1, kl=1)])]
    assert r"| =a\|b\_ \$\<i\>\\ | 1 |" in to_markdown(runs)
    assert r"=a\textbar{}b\_ \$\textless{}i\textgreater{}\textbackslash{} & 1" in to_latex(runs)
    assert b"\n'=a|" in to_csv(runs)
    assert "<" not in curve_figure(curve_table(runs), "kl").data[1].name


def test_a_curve_is_the_seeds_mean_in_a_band_of_their_range():
    runs = [result("a", s, [dict(step=1, kl=s), dict(step=2, kl=4 * s)]) for s in (1, 2)]
    band, line = curve_figure(curve_table(runs), "kl").data
    assert (list(line.y), list(band.y)) == ([1.5, 6], [1, 4, 8, 2])


def test_no_results_make_an_empty_table():
    assert for_reading(summarise([])).empty and curve_table([]).empty


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_comparison_has_equal_steps_on_one_text(name):
    results = shipped_results(name)
    assert len({r.steps for r in results} - {0}) == 1  # a trivial baseline takes none
    assert len({r.measured_on for r in results}) == 1 < len(summarise(results))
    assert all(r.figures for r in results)
