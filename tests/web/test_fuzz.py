"""Whatever is sent, the answer is a game or a reason, and every saved game still opens."""

import copy
import json
import os
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.reading.results import Choice, Doubt, Question
from companion.rules import (
    ALL_TILES,
    GAMES,
    Columns,
    Drawn,
    Laid,
    Square,
    solitaire_named,
    tile_name,
)
from companion.web.guard import RateLimit
from tests.web.helpers import PICTURE, Phone

EXPORT = Path(__file__).parents[1] / "table" / "format-1" / "export.json"
SEEDS = range(int(os.environ.get("COMPANION_FUZZ_SEEDS", "1")))
JUNK = [
    None,
    True,
    -1,
    0,
    7,
    10**30,
    1.5,
    "",
    "#",
    "\ud800",
    "{x}",
    [],
    [[]],
    [0, 0],
    [99, -99],
    {},
]
SQUARE_ACTIONS = "draw put-back roll lay lay cell add-tile remove-tile turn-tile join move-start"
ROUND_ACTIONS = "call line pick pick add-player remove-player"
OWN_ACTIONS = {
    "square": f"{SQUARE_ACTIONS} {ROUND_ACTIONS}",
    "columns": "move move entry entry backs",
    "sideways": "move remove remove remove entry entry",
    "row": "draw draw remove remove entry entry stock",
}
COMMON_ACTIONS = "adopt dismiss confirm answer undo redo take-back rename"


@pytest.fixture
def client(app):
    app.testing = True  # an exception then fails the test with its traceback
    app.extensions["rate"] = RateLimit(10**9)
    return app.test_client()


def answered(response):
    assert response.status_code < 500, response.text
    return response.json if response.status_code == 200 else None


def any_action(chance, game):
    def cell():
        return [chance.randint(-1, 4), chance.randint(-1, 4)]

    own = OWN_ACTIONS[GAMES[game].layouts[0]]
    kind, first = chance.choice(f"{own} {COMMON_ACTIONS}".split()), cell()
    pair = [first, chance.choice([[first[0] + 1, first[1]], [first[0], first[1] + 1], cell()])]
    action = {name: chance.randint(0, 6) for name in ("value", "from", "to", "column", "count")}
    action |= {name: chance.randint(0, 1) for name in ("seat", "half", "place", "choice")}
    action |= {name: chance.random() < 0.5 for name in ("die", "anyway", "insert")}
    action |= {
        "type": kind,
        "question": 0,
        "name": f"P{chance.randrange(12)}",
        "at": pair if kind in ("lay", "add-tile", "join") else chance.choice([first, first, None]),
        "tile": chance.choice(ALL_TILES),
        "entry": chance.choice([tile_name(chance.choice(ALL_TILES)), "#", "?", None]),
    }
    if kind == "remove":
        action["tiles"] = [*map(tile_name, chance.sample(ALL_TILES, chance.randint(1, 3)))]
    if chance.random() < 0.2:
        action[chance.choice(list(action))] = chance.choice(JUNK)
    return action


def any_position(chance, now):
    """What a camera might make of a position: nearly it, or nothing like it."""
    if "columns" in now:
        columns = [list(column) for column in now["columns"]]
        if chance.random() < 0.2:
            return solitaire_named(now["game"]).deal(chance).position
        for _ in range(chance.randint(0, 2)):
            source, target = chance.sample(columns, 2)
            target += [source.pop()] if source else []
            source[-1:] = chance.choice([source[-1:], [tile_name(chance.choice(ALL_TILES))], []])
        return Columns(now["game"], tuple(map(tuple, columns)))
    laid = [Laid(tuple(t["tile"]), tuple(map(tuple, t["at"]))) for t in now["tiles"]]
    cells = {cell: v for cell, v in Square(now["grid"]).cells.items() if chance.random() < 0.95}
    for _ in range(chance.randint(0, 2)):
        row, column, tile = chance.randint(-1, 4), chance.randint(-1, 3), chance.choice(ALL_TILES)
        at = (row, column), (row, column + 1)
        laid = [*(each for each in laid if not set(each.at) & set(at)), Laid(tile, at)]
        cells.update(zip(at, tile, strict=True))
    whole = [each for each in laid if cells.keys() >= set(each.at)]
    drawn = chance.choice([None, *(Drawn(tile, tile) for tile in ALL_TILES[::9])])
    return Square.from_cells(cells or {(0, 0): 1}, whole, drawn)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("way", ["solo", "same-tile", "draft", "results", "patience", "jubilee"])
def test_any_run_of_actions_and_photos(client, reader, way, seed):
    chance = Random(f"{way} {seed}")
    game = way if way in ("patience", "jubilee") else "domingo"
    options = ["centre", "match", "roll-after", "shared-dice"]
    settings = {"mode": way, "rules": chance.sample(options, 2)} if game == "domingo" else {}
    phone = Phone(client, game=game, players=["Ann", "Ben"], **settings)
    changes = 0
    for _ in range(100):
        seat = chance.randrange(len(phone.view["seats"]))
        if chance.random() < 0.25:
            seen, other = (
                any_position(chance, phone.view["seats"][seat]["position"]) for _ in "12"
            )
            choices = chance.choice([(), (Choice("a", seen), Choice("b", other))])
            reader.will_read(
                seen,
                doubts=(Doubt("?", (chance.randint(-1, 6), chance.randint(0, 4)), (None,)),),
                questions=(Question(chance.choice(["stacks", "other"]), "?", choices),),
            )
            response = client.post(f"{phone.url}/seats/{seat}/photo", data=PICTURE)
        else:
            response = client.post(f"{phone.url}/actions", json=any_action(chance, game))
        if view := answered(response):
            phone.view, phone.url, changes = view, f"/api/games/{view['id']}", changes + 1
    assert changes > 15
    for path in ("/seats/0/hint", "/seats/0/review", "/steps"):
        answered(client.get(phone.url + path))
    again = client.post("/api/import", data=client.get(f"{phone.url}/export").data)
    assert again.json == {"added": 0, "already_here": 1}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("deal", [None, 5])
@pytest.mark.parametrize("game", ["luzon", "castle-rock"])
def test_any_run_of_taps_where_tiles_are_removed(client, game, deal, seed):
    chance, phone = Random(f"{game} {seed}"), Phone(client, game=game, deal=deal)
    changes = 0
    for _ in range(150):
        action = any_action(chance, game)
        removals = [move for move in phone.view["seats"][0]["legal"] if "remove" in move]
        if removals and chance.random() < 0.2:
            action = {"type": "remove", "tiles": chance.choice(removals)["remove"]}
        if view := answered(client.post(f"{phone.url}/actions", json=action)):
            phone.view, changes = view, changes + 1
    assert changes > 15
    for path in ("/seats/0/hint", "/seats/0/review", "/steps", "/picture"):
        answered(client.get(phone.url + path))
    again = client.post("/api/import", data=client.get(f"{phone.url}/export").data)
    assert again.json == {"added": 0, "already_here": 1}


@pytest.mark.parametrize("seed", SEEDS)
def test_any_damage_to_an_export(client, seed):
    chance, whole = Random(seed), json.loads(EXPORT.read_bytes())

    def places(holder):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from places(holder[key])

    imported = 0
    for number in range(150):
        game = copy.deepcopy(chance.choice(whole["games"])) | {"id": f"g{number}"}
        holder, key = chance.choice(list(places(game)))
        holder[key] = chance.choice([*JUNK, 1, 2, 3, 4])
        if answered(client.post("/api/import", json=whole | {"games": [game]})):
            imported += 1
            url = f"/api/games/g{number}"
            for kind in ("answer", "adopt", "pick", "undo", "redo"):
                action = {"type": kind, "question": 0, "choice": 1, "place": 0, "seat": number % 2}
                answered(client.post(f"{url}/actions", json=action))
            answered(client.get(f"{url}/steps"))
    assert 0 < imported < 150


def test_any_bytes_and_query_on_any_route(app, client, reader):
    game_id = Phone(client).view["id"]
    reader.will_read(Square(((3,),), ()))
    own = ("games", "history", "pages", "phones", "language")
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.partition(".")[0] in own]
    routes = [(r.rule, m) for r in rules for m in r.methods - {"HEAD", "OPTIONS", "DELETE"}]
    keys = st.sampled_from(["game", "mode", "players", "rules", "rule", "sets", "page", "request"])
    values = st.recursive(st.sampled_from([*JUNK, "domingo", "draft"]), st.lists, max_leaves=4)

    @given(
        body=st.binary() | st.dictionaries(keys, values).map(json.dumps) | st.just(PICTURE),
        query=st.dictionaries(keys, st.text(max_size=12), max_size=2),
        seat=st.sampled_from(["0", "9", "9" * 30]),
        kind=st.sampled_from(["application/json", "multipart/form-data; boundary=x", ""]),
        chosen=st.lists(st.sampled_from(routes), min_size=8, max_size=8),
    )
    def send(body, query, seat, kind, chosen):
        for rule, method in chosen:
            path = rule.replace("<game_id>", game_id).replace("<int:seat>", seat)
            response = client.open(
                path, method=method, data=body, query_string=query, content_type=kind
            )
            assert response.status_code < 500

    send()
