"""Names, renaming and deleting."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apovae_core import UserError, load
from apovae_core.catalog import named_models, users_shelf
from apovae_core.runs import shelf


@pytest.mark.parametrize(
    "name",
    ["", "..", "../up", "a/b", "a\\b", "-rf", "a;b", "$(id)", "CON", "dot.", "x" * 61, "Captions"],
)
def test_a_name_that_is_no_plain_free_folder_name_is_refused(finished, name):
    with pytest.raises(UserError, match="name"):
        shelf.rename(finished, name)
    assert [path.name for path in users_shelf().iterdir()] == ["farm"]


def test_a_name_is_taken_in_any_letter_case(finished):
    with pytest.raises(UserError, match="already a model"), shelf.adding(users_shelf(), "FARM"):
        pass
    assert shelf.rename(finished, "Farm").name == "Farm"


def test_a_renamed_model_loads_by_its_new_name_alone(finished):
    shelf.rename(finished, " Ферма 2 ")
    assert "farm" not in named_models()
    assert load("Ферма 2").encode(["A dog runs."]).isfinite().all()


def test_deleting_leaves_nothing_and_cannot_be_done_twice(finished):
    shelf.delete(finished)
    assert not list(users_shelf().iterdir())
    with pytest.raises(UserError, match="no longer there"):
        shelf.delete(finished)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.text(max_size=80) | st.sampled_from(["con.txt", "captions.csv", "../../x"]))
def test_any_file_name_suggests_a_free_name_on_the_shelf(source):
    name = shelf.suggest_name(users_shelf(), source)
    with shelf.adding(users_shelf(), name):
        pass
    assert shelf.named(users_shelf(), name).path.resolve().parent == users_shelf().resolve()
    assert shelf.suggest_name(users_shelf(), source) != name
