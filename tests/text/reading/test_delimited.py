import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apovae_core.errors import UserError
from apovae_core.text.reading import ReadOptions, read_bytes

A, B = "The soup was cold.", "We liked the view."


def read(text, name="a.csv", **options):
    return read_bytes(text.encode(), name, ReadOptions(**options))


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@pytest.mark.parametrize(
    "text",
    [
        f"id;text\r1;{A}\r2;{B}\r",
        f"id|text\n1|{A}\n2|{B}",
        f"sep=;\nid;text\n1;{A}\n2;{B}\n",
        f"id, text\n1, {A}\n2, {B}\n",
        f"id\ttext\n\n1\t{A}\0\n \t \n2\t{B}\n",
        f"Survey\nSpring\nAll branches\n\nid,text\n1,{A}\n2,{B}\n",
        f"Exported,3 May\nid,text\n1,{A}\n2,{B}\n",
        f",Survey\nid,answer\n1,{A}\n2,{B}\n",
        f"Survey, spring\nanswer;score\n{A};1,5\n{B};2,5\n",
        f"```csv\nid,text\n1,{A}\n2,{B}\n```\n",
        f"```\n{A}\n{B}\n```\n\n",
        f",text\n0,{A}\n1,{B}\n",
        f"id,text,\n1,{A},\n2,{B},,\n",
        f"id,text\n1,{A}\nid,text\n2,{B}\n",
        f"id,What did you think of it?\n1,{A}\n2,{B}\n",
        f"1,{A}\n2,{B}\n",
        f"{A},\n{B},good\n",
        f"{A}\n{B}\n",
    ],
)
def test_layouts_give_the_same_sentences(text, name):
    reading = read(text, name)
    assert reading.texts == [A, B]
    assert len(reading.columns.columns) <= 1


@pytest.mark.parametrize("header", ["", "review\n"])
@pytest.mark.parametrize(
    "texts",
    [
        ["Yes, we liked it.", "No, not the fish.", "Well, maybe the cake."],
        ["It was fine.", "Soup, bread, tea; all cold.", "Never again."],
        ["It cost 1,200 pounds.", "They asked 2,500 for it."],
        ["It was fine.", "We may come back.", "Good food,bad service."],
    ],
)
def test_one_column_with_unquoted_commas_stays_whole(header, texts):
    assert read(header + "\n".join(texts)).texts == texts


@pytest.mark.parametrize("text", [f"1,Great\n2,{A}\n", f"Great,good\n{A},good\n"])
def test_a_terse_first_row_is_not_taken_for_a_header(text):
    reading = read(text)
    assert reading.texts == ["Great", A]
    assert "No header" in reading.notes[0]


@pytest.mark.parametrize("above", ["Details,,Values", "Exported,3 May", ",Details,"])
def test_a_fuller_row_of_names_is_the_header(above):
    reading = read(f"{above}\nwho,answer,mood\nJo,{A},bad\nAl,{B},good\n")
    assert (reading.texts, reading.column_choices) == ([A, B], ["who", "answer", "mood"])


@pytest.mark.parametrize(
    "text",
    [
        f"body,kind\nThanks,comment\n{A},review\n",
        f",body,kind\nJo,Thanks,good\nAl,{A},bad\n",
    ],
)
def test_a_terse_row_does_not_displace_the_header(text):
    reading = read(text)
    assert (reading.column, reading.texts) == ("body", ["Thanks", A])


def test_short_phrases_with_commas_stay_whole_or_get_a_remark():
    texts = ["Yes, please", "No, thank you", "Well, maybe"]
    assert read("\n".join(["review", *texts])).texts == texts
    assert "extension .txt" in read("\n".join(texts)).notes[-1]


def test_a_lone_word_taken_for_a_header_is_named():
    assert "'Great', was taken for a header" in read(f"Great\n{A}\n").notes[0]


def test_naming_a_column_settles_which_row_is_the_header():
    assert read(f"How was the food?\n{A}\n", column="how was the food?").texts == [A]


@pytest.mark.parametrize("rest", [f"3,{B}\n", f'3,"{B}"\n'])
def test_a_quote_that_never_closes_is_refused_by_line(rest):
    with pytest.raises(UserError, match="line 3 never closes"):
        read(f'id,text\n1,{A}\n2,"We waited\n{rest}')


def test_rows_are_never_joined_silently():
    assert "line 2" in read('id,text\n1,"We waited\n2,for a 12"\n').notes[0]


def test_an_unquoted_separator_is_refused_by_row():
    with pytest.raises(UserError, match="Row 3 has 4 cells"):
        read(f"id,text,label\n1,{A},bad\n2,Yes, we liked it.,good\n")


def test_a_short_row_is_kept_and_remarked_on():
    reading = read(f"id,text,label\n1,{A},bad\n2,We lik")
    assert reading.columns["label"].tolist() == ["bad", ""]
    assert "Row 3" in reading.notes[0]


@pytest.mark.parametrize("cell", ["word " * 27_999 + "words", '"' + "so, on " * 20_000 + 'x"'])
def test_a_very_long_cell_is_read_whole(cell):
    reading = read(f"id,text\n1,{cell}\n2,{A}\n")
    assert reading.texts == [cell.strip('"'), A]
    assert "--split sentences" in reading.notes[0]


def test_other_cells_are_as_written_under_unique_names():
    reading = read(f"id,ID,,text\n007,NA,1.50,{A}\n")
    assert reading.columns.to_dict("records") == [{"id": "007", "ID (2)": "NA", "column 3": "1.50"}]


def test_stray_quotes_in_a_tab_file_join_nothing():
    texts = ['"We waited', 'for a 12"', '"Good" and "bad"']
    assert read("id\ttext\n" + "".join(f"1\t{text}\n" for text in texts), "a.tsv").texts == texts


def test_indented_lines_are_not_a_table():
    assert read(f"\t{A}\n\t{B}\n", "a.txt").column is None


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.text("ab é,;|\"'\\\n", max_size=12), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(endings, separator, quoting):
    texts = [f"We ate there {ending}".strip() for ending in endings]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(
        [("id", "text"), *enumerate(texts)]
    )
    reading = read(file.getvalue(), encoding="utf-8")
    assert reading.texts == texts
    assert reading.rows.tolist() == list(range(2, len(texts) + 2))
