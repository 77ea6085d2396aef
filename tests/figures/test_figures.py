import io
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image

import apovae_core
from apovae_core import UserError
from apovae_core.figures.colouring import MISSING, RAMP, colour_by

MARKUP = "<b>A dog</b> & $x^{$ </script><script>alert(1)</script>"


def colours(values):
    colouring = colour_by(pd.Series(values, name="column"))
    return colouring, [colouring.colours[code] for code in colouring.codes]


def test_numbers_go_from_red_to_blue_even_when_they_were_read_as_text():
    colouring, drawn = colours(["1", "5", "9", None])
    assert (colouring.span, drawn[0], drawn[2:]) == ((1, 9), RAMP[0], [RAMP[-1], MISSING])


@pytest.mark.parametrize(
    "values", [[0, 1, 1], ["1", "2", "3", "many"], ["01", "02", "03"], [True, False]]
)
def test_two_numbers_or_any_word_make_labels(values):
    assert set(colours(values)[0].labels) == set(map(str, values))


def test_200_labels_get_200_colours_and_far_more_share_one():
    assert len(set(colours([f"label {i}" for i in range(200)])[1])) == 200
    colouring, drawn = colours([f"label {i}" for i in range(1000)] + [""])
    assert (colouring.labels[-2:], drawn.count(MISSING)) == (["(others)", "(blank)"], 751)


def test_the_plotly_figure_shows_markup_as_text(tiny_model):
    dots, chain = apovae_core.plot(tiny_model, [MARKUP], pins=["<i>dog</i>"]).data
    assert dots.text[0].startswith("&lt;b&gt;A dog&lt;/b&gt; &amp; &#36;x")
    assert chain.text == ("1. &lt;i&gt;dog&lt;/i&gt;",)


def test_an_svg_holds_pins_and_labels_as_literal_text(tiny_model, tmp_path):
    (tmp_path / "a.csv").write_text("text,kind\nA dog runs.,_$a^{$\nA cat sings.,<b>\n")
    out = tmp_path / "figure.SVG"
    apovae_core.plot(tiny_model, tmp_path / "a.csv", out=out, colour="Kind", pins=["$a^{$ <dog>"])
    written = set(ElementTree.parse(out).getroot().itertext())
    assert {"1. $a^{$ <dog>", "_$a^{$", "<b>"} <= written


def test_a_png_is_large_enough_for_print_and_a_pdf_has_no_type_3_font(tiny_model, tmp_path):
    for name in ("a.png", "a.pdf"):
        apovae_core.plot(tiny_model, out=tmp_path / name, view="depth", pins=["小猫"])
    assert Image.open(io.BytesIO((tmp_path / "a.png").read_bytes())).width > 1500
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf


def test_no_sentence_can_add_a_script_to_the_offline_page(tiny_model, tmp_path):
    apovae_core.plot(tiny_model, [MARKUP, "A dog runs."], out=tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "alert(1)" in page and "<script>alert" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (dict(out="a.gif"), "must end in"),
        (dict(out="no/such/a.svg"), "there is no folder"),
        (dict(view="globe"), "no view 'globe'"),
        (dict(colour="mood"), "no column 'mood'"),
        (dict(pins=["A dog."] * 21), "the limit is 20"),
    ],
)
def test_mistakes_are_named(tiny_model, arguments, message):
    with pytest.raises(UserError, match=message):
        apovae_core.plot(tiny_model, **arguments)
