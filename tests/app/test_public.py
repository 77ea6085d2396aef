"""A public server's limits, its visitors' folders, and the batching of their decodes."""

import json
import os
import threading
import time

import limits
import pytest
import torch
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import HTMLResponse
from starlette.routing import Route
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from apovae.app import gate, hosting, idling, routes
from apovae.app.batcher import Batcher
from apovae.app.library import publish, published
from apovae.app.viewer import OWN, Sheet, Upload, Viewer
from apovae_core import UserError
from apovae_core.explore.atlas import map_sentences
from apovae_core.runs.workspace import visitors_workspace
from apovae_core.sources import listed

IDLE = 60 * hosting.IDLE_MINUTES


@pytest.fixture
def client(monkeypatch):
    for kind in ("questions", "uploads"):
        monkeypatch.setitem(gate._RATES, kind, limits.parse("4 per hour"))
    page = Route("/", lambda _: HTMLResponse(""), methods=["GET", "PUT"])
    door = Middleware(gate.Gate, base_path="")
    return TestClient(Starlette(routes=[page, *routes.routes()], middleware=[door]))


def as_visitor(name):
    return {"cookie": f"{hosting.COOKIE}={name}"}


def test_a_visitor_gets_a_secret_that_scripts_cannot_read_and_keeps_it(client):
    first, again = (client.get("/", headers={"accept": "text/html"}) for _ in range(2))
    assert "HttpOnly" in first.headers["set-cookie"]
    assert first.cookies[hosting.COOKIE] == again.cookies[hosting.COOKIE]
    client.cookies.clear()
    other = client.get("/", headers={"accept": "text/html"})
    assert other.cookies[hosting.COOKIE] != first.cookies[hosting.COOKIE]


def test_past_the_rate_a_visitor_is_refused_and_another_is_not(client, atlas):
    question = json.dumps({"ask": "dot", "map": publish(atlas), "dot": 0})

    def ask(visitor, times):
        with client.websocket_connect("/apovae/decode", headers=as_visitor(visitor)) as socket:
            for _ in range(times):
                socket.send_text(question)
                assert socket.receive_json() == {"text": atlas.texts[0]}

    with pytest.raises(WebSocketDisconnect) as refusal:
        ask("hasty", 4)
    assert "Too many questions: the limit is 4" in refusal.value.reason
    with pytest.raises(WebSocketDisconnect):
        ask("hasty", 0)
    ask("calm", 3)


def test_after_too_large_a_question_a_visitor_is_kept_out(client):
    def connect():
        return client.websocket_connect("/apovae/decode", headers=as_visitor("wordy"))

    with connect() as socket:
        socket.send_text("x" * (routes.LONGEST_MESSAGE + 1))
        assert socket.receive()["code"] == 1009
    with pytest.raises(WebSocketDisconnect), connect():
        pass


def test_uploads_have_a_rate_too(client):
    codes = [client.put("/", headers=as_visitor(name)).status_code for name in "aaaaab"]
    assert codes == [200, 200, 200, 200, 429, 200]


def test_a_closed_socket_makes_room_for_another(client, monkeypatch):
    monkeypatch.setattr(hosting, "MOST_SOCKETS", 1)

    def connect():
        return client.websocket_connect("/apovae/decode", headers=as_visitor("one"))

    with connect(), pytest.raises(WebSocketDisconnect), connect():
        pass
    with connect() as socket:
        socket.send_text("{}")
        assert "error" in socket.receive_json()


def test_an_idle_viewers_text_is_freed_unless_they_drag_on_it(tiny_model, sentences):
    idle, dragging, now = Viewer(), Viewer(), time.monotonic()
    tokens = []
    for each in (idle, dragging):
        each.upload = Upload("mine.txt", b"A dog runs.", "id")
        atlas = map_sentences(tiny_model, sentences[:5])
        each.sheets[OWN] = Sheet("", "", "", atlas, listed(sentences[:5]))
        tokens.append(publish(atlas))
        idling._seen[each] = now - IDLE - 1
    published(tokens[1])
    idling.sweep(now)
    assert (idle.upload, idle.timed_out, published(tokens[0])) == (None, True, None)
    assert dragging.upload and published(tokens[1])


def test_a_folder_is_deleted_once_its_visitor_has_stayed_away():
    gone, back = map(visitors_workspace, ["../gone", "back"])
    long_ago = time.time() - (hosting.KEPT_DAYS + 1) * 24 * 3600
    for space in (gone, back):
        space.models.mkdir(parents=True)
        os.utime(space.path, (long_ago, long_ago))
    assert gone.path.parent == back.path.parent
    back.mark_used()
    idling.sweep(time.monotonic())
    assert (gone.path.exists(), back.path.exists()) == (False, True)


def test_waiting_points_are_decoded_together_and_each_viewer_gets_their_own(atlas, monkeypatch):
    model, batcher, go, sizes = atlas.model, Batcher(), threading.Event(), []
    z = atlas.points(list(range(40)))
    alone, decode = [model.decode(point)[0] for point in z], model.decode
    monkeypatch.setattr(model, "decode", lambda z: sizes.append(len(z)) or decode(z))
    held = threading.Event()

    def holding_up():
        held.set()
        go.wait(60)
        return z[:1]

    def failing():
        raise UserError("mine alone")

    batcher.decode(model, holding_up, 1)
    held.wait(60)
    parts = torch.arange(40).split([16, 16, *[1] * 8])
    answers = [batcher.decode(model, lambda rows=rows: z[rows], len(rows)) for rows in parts]
    failed = batcher.decode(model, failing, 1)
    go.set()
    assert [text for answer in answers for text in answer.result(60)] == alone
    assert str(failed.exception(60)) == "mine alone"
    assert sizes == [1, 24, 16]  # the second ladder waits for those who are dragging
