"""Dialogues, in the layouts in which people keep them. docs/tasks.md lists those."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle

import numpy as np

from apovae_core.errors import UserError
from apovae_core.text.examples import MOST_TURNS, Given, Turn
from apovae_core.text.reading import Reading
from apovae_core.text.reading.decoding import mended
from apovae_core.text.reading.table import Table

Dialogue = list[Turn]

SEPARATOR = " __eou__ "
_SEPARATOR = re.compile(SEPARATOR.strip(), re.IGNORECASE)
_PREFIX = re.compile(r"([^\W\d_][\w .'-]{0,23}?)\s*[:：]\s*(\S.*)", re.DOTALL)
_DIALOGUE = re.compile(
    r"(dialog(ue)?|conv(ersation)?|chat|thread|session)[ _-]?(id|no|number)?", re.IGNORECASE
)
_SPEAKERS = ("speaker", "role", "from", "author", "sender")
_SAID = ("content", "text", "utterance", "value", "message")
_QUESTIONS = ("context", "prompt", "question", "input")
_ANSWERS = ("reply", "response", "answer", "output")
_MOSTLY = 0.9


def dialogues_in(reading: Reading) -> list[Dialogue]:
    table = Table(reading.columns.assign(**{reading.column or "text": reading.texts}))
    layouts = (_as_lists, _as_pairs, _as_lines, _as_rows, _as_paragraphs)
    found = next(filter(None, (layout(reading, table) for layout in layouts)), [])
    if dialogues := [turns for turns in found if len(turns) > 1]:
        return dialogues
    raise UserError(
        f"The text holds no dialogue. Put one on each line with{SEPARATOR}between its turns, or a "
        "turn on each line with a blank line between dialogues, or add a `dialogue` column."
    )


def joined(turns: Iterable[Turn]) -> str:
    return SEPARATOR.join(turn.text for turn in turns)


def turns_in(line: str) -> list[str]:
    return list(filter(None, map(str.strip, _SEPARATOR.split(mended(line)))))


def context_of(context: str | Iterable[str]) -> Given:
    """Two speakers take turns, and the reply is to the last turn."""
    pieces = [context] if isinstance(context, str) else list(context)
    if not all(isinstance(piece, str) for piece in pieces):
        raise UserError("A context is a text, or a list of its turns as texts.")
    turns = _alternating(turn for piece in pieces for turn in turns_in(piece))
    if not turns:
        raise UserError("The context is empty. Give at least one turn to reply to.")
    return Given(None, tuple(turns[-MOST_TURNS:]), "AB"[len(turns) % 2])


def contexts_in(reading: Reading) -> list[Given]:
    """One for each of its texts."""
    for row, text in zip(reading.rows, reading.texts, strict=True):
        if not turns_in(text):
            raise UserError(f"The context in row {row:,} is empty: it has no turn to reply to.")
    return list(map(context_of, reading.texts))


def _alternating(texts: Iterable[str]) -> Dialogue:
    return list(map(Turn, filter(None, map(str.strip, texts)), cycle("AB")))


def _spoken(texts: Sequence[str], speakers: Sequence[str]) -> Dialogue:
    if len(speakers) != len(texts) or not all(speakers):
        return _alternating(texts)
    both = zip(map(str.strip, texts), map(str.casefold, speakers), strict=True)
    return [Turn(text, speaker) for text, speaker in both if text]


def _column(table: Table, names: Sequence[str]) -> list[str]:
    found = next(filter(None, map(table.find, names)), None)
    return table.texts(found) if found else []


def _as_lists(reading: Reading, table: Table) -> list[Dialogue]:
    """The column of JSON lists that has the most text: acts and emotions come as lists too."""
    columns = [
        [_listed_turns(cell) for cell in table.texts(name)]
        for name in table.names
        if any(str(cell).startswith("[") for cell in table.cells[name].head(20))
    ]
    best = max(columns, key=lambda found: sum(len(joined(turns)) for turns in found), default=[])
    return best if sum(map(len, map(joined, best))) >= sum(map(len, reading.texts)) / 50 else []


def _listed_turns(cell: str) -> Dialogue:
    try:
        items = json.loads(cell)
    except (ValueError, RecursionError):
        return []
    texts: list[str] = []
    speakers: list[str] = []
    for item in items if isinstance(items, list) else ():
        match item:
            case str():
                text, speaker = item, ""
            case [str(speaker), str(text), *_]:  # as Switchboard has them
                pass
            case dict():
                fields = {key.casefold(): value for key, value in item.items()}
                text = next((fields[k] for k in _SAID if isinstance(fields.get(k), str)), "")
                speaker = next((str(fields[k]) for k in _SPEAKERS if k in fields), "")
            case _:
                continue
        if speaker != "system" or len({*speakers}) == 1:  # an opening instruction is no turn
            texts.append(mended(text))
            speakers.append(speaker)
    return _spoken(texts, speakers)


def _as_pairs(reading: Reading, table: Table) -> list[Dialogue]:
    pairs = zip(_column(table, _QUESTIONS), _column(table, _ANSWERS), strict=False)
    return [_alternating([*turns_in(asked), answer]) for asked, answer in pairs if answer]


def _as_lines(reading: Reading, table: Table) -> list[Dialogue]:
    if not any(map(_SEPARATOR.search, reading.texts)):
        return []
    speakers = _column(table, ["speakers"]) or [""] * len(reading.texts)
    return [
        _spoken(turns_in(line), names.split())
        for line, names in zip(reading.texts, speakers, strict=True)
    ]


def _as_rows(reading: Reading, table: Table) -> list[Dialogue]:
    keys = _column(table, list(filter(_DIALOGUE.fullmatch, Table(reading.columns).names)))
    places: defaultdict[str, list[int]] = defaultdict(list)
    key = ""
    for place, cell in enumerate(keys):
        key = cell.casefold() or key  # a spreadsheet may name a dialogue on its first row alone
        places[key].append(place)
    return _grouped(reading.texts, _column(table, _SPEAKERS), places.values())


def _as_paragraphs(reading: Reading, table: Table) -> list[Dialogue]:
    texts, speakers = list(reading.texts), _column(table, _SPEAKERS)
    named = [_PREFIX.fullmatch(text) for text in texts]
    if not speakers and sum(map(bool, named)) >= _MOSTLY * len(texts):
        speakers = [match[1] if match else "" for match in named]
        texts = [match[2] if match else text for match, text in zip(named, texts, strict=True)]
    groups = np.split(np.arange(len(texts)), np.flatnonzero(np.diff(reading.rows) > 1) + 1)
    if len(groups) == 1 and not speakers:  # nothing tells it from a list of sentences
        return []
    if len(groups) == len(texts) and speakers:  # a blank line after every turn
        groups = [np.arange(len(texts))]
    return _grouped(texts, speakers, (group.tolist() for group in groups))


def _grouped(
    texts: Sequence[str], speakers: Sequence[str], groups: Iterable[list[int]]
) -> list[Dialogue]:
    return [
        _spoken([texts[i] for i in group], [speakers[i] for i in group] if speakers else [])
        for group in groups
    ]
