import gc
import json
import threading

import anyio
import numpy as np
import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from apovae.app import routes
from apovae.app.access import offered_model
from apovae.app.guard import Guard
from apovae.app.library import publish
from apovae_core import UserError
from apovae_core.explore.atlas import map_sentences

SOCKET = "ws://localhost:8501/apovae/decode"


@pytest.fixture
def client():
    guard = Middleware(Guard, allowed_hosts=["localhost", "*.school.test"])
    return TestClient(
        Starlette(routes=routes.routes(), middleware=[guard]), "http://localhost:8501"
    )


@pytest.fixture
def ask(client, atlas):
    with client.websocket_connect(SOCKET) as socket:

        def send(**question):
            socket.send_text(json.dumps({"ask": "decode", "map": publish(atlas), **question}))
            return socket.receive_json()

        yield send


def test_a_dot_decodes_along_its_own_ray(ask, atlas):
    reply = ask(ray={"angle": 0, "dot": 3}, depths=[atlas.depths[3]])
    assert reply == {"texts": atlas.model.decode(atlas.points([3])), "source": atlas.texts[3]}


def test_empty_space_decodes_by_its_angle_alone(ask):
    here, around, across = (ask(ray={"angle": a}, depths=[3]) for a in (1, 1 - 2 * np.pi, 4))
    assert here == around != across


def test_an_unknown_map_is_reported_as_lost(ask):
    assert ask(ask="dot", dot=0, map="another") == {"lost": "another"}


def test_the_root_and_points_far_past_the_rim_decode(ask):
    assert [bool(text) for text in ask(ray={"angle": 0}, depths=[0, 1e6])["texts"]] == [True] * 2


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (dict(ray={"angle": float("nan")}, depths=[1]), "finite"),
        (dict(ray={"angle": 0}, depths=[1] * 17), "at most 16"),
        (dict(ray={"angle": 0, "dot": 400}, depths=[1]), "no dot 400"),
        (dict(ray={"angle": 0, "text": " "}, depths=[1]), "text"),
        (dict(ray={"angle": 0, "text": "a" * 2001}, depths=[1]), "2000 characters"),
        (dict(ask="branch", text="dog " * 30, seed=0), "too long"),
        (dict(ask="train"), "'decode'"),
    ],
)
def test_a_bad_question_gets_its_cause_and_the_socket_goes_on(ask, atlas, question, cause):
    assert cause in ask(**question)["error"]
    assert ask(ask="dot", dot=0) == {"text": atlas.texts[0]}


@pytest.mark.parametrize(
    ("message", "code"), [({"text": "x" * 40_000}, 1009), ({"bytes": b"x"}, 1003)]
)
def test_an_overlong_or_binary_message_closes_the_socket(client, message, code):
    with client.websocket_connect(SOCKET) as socket:
        socket.send({"type": "websocket.receive", **message})
        assert socket.receive()["code"] == code


def test_of_the_questions_that_wait_only_the_latest_is_answered(client, monkeypatch):
    started = threading.Event()

    async def slow_answer(message):
        started.set()
        await anyio.sleep(0.5)  # long enough for the rest to arrive
        return message

    monkeypatch.setattr(routes, "answer", slow_answer)
    with client.websocket_connect(SOCKET) as socket:
        socket.send_text("first")
        started.wait(10)
        for message in ("second", "third", "last"):
            socket.send_text(message)
        assert [socket.receive_json(), socket.receive_json()] == ["first", "last"]


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.test"},
        {"origin": "http://localhost:9999"},
        {"origin": "null"},
        {"host": "rebound.test", "origin": "http://rebound.test"},
        {"host": "[broken"},
    ],
)
def test_another_origin_or_host_reaches_no_route(client, headers):
    assert client.get("/apovae/static/view.js", headers=headers).status_code == 403
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(SOCKET, headers=headers):
        pass


def test_an_allowed_host_gets_scripts_and_no_other_file(client):
    headers = {"host": "Lab.School.test", "origin": "https://lab.school.test"}
    script = client.get("/apovae/static/view.js", headers=headers)
    assert script.headers["content-type"].startswith("text/javascript")
    assert client.get("/apovae/static/disk.css").status_code == 404


def test_a_maps_dots_are_served_only_while_its_viewer_holds_it(client, tiny_model):
    private = map_sentences(tiny_model, ["A dog runs.", "A cat sings at night."])
    url = f"/apovae/cloud/{publish(private)}"
    served = np.frombuffer(client.get(url).content, "<f4")
    assert served == pytest.approx([*private.depths, *private.angles])
    del private
    gc.collect()
    assert client.get(url).status_code == 404


def test_a_visitor_cannot_name_a_folder_as_the_model(tiny_model):
    with pytest.raises(UserError, match="There is no model"):
        offered_model(str(tiny_model._folder))
