"""Numbered deals, par, reviews, retries and records, through the routes."""

import io
from datetime import date

import pytest
from PIL import Image

from companion import advice
from companion.rules import GAMES, Drawn, position_from_json
from companion.rules.deals import NumberedDeal, deal_of_the_day
from tests.table.positions import square
from tests.web.helpers import Phone

SOLITAIRES = ["patience", "buccaneer", "jubilee"]


def position(phone, seat=0):
    return position_from_json(phone.view["seats"][seat]["position"])


def lay(phone, seat=0):
    """Lay the tile on the first place that keeps the square fillable."""
    view = phone.view["seats"][seat]
    spoiling = [each["place"] for each in view["unfillable"]]
    phone.act("lay", seat=seat, at=next(at for at in view["placements"] if at not in spoiling))


def played_out(client, **settings):
    phone = Phone(client, **settings)
    while phone.view["status"] == "playing":
        lay(phone)
    return phone


def test_a_deal_calls_its_tiles_and_the_par_is_of_the_same_ones(client):
    assert client.get(f"{Phone(client, deal=7).url}/par").status_code == 404
    phone, deal = played_out(client, deal=7), NumberedDeal("domingo", 7)
    assert tuple(laid.tile for laid in position(phone).tiles) == deal.tiles()[:12]
    par = phone.get("/par")
    assert (par["score"], par["as_dealt"]) == (advice.par(deal).score, [True])
    phone.act("cell", at=position(phone).start, value=deal.starting_die % 6 + 1, die=True)
    assert phone.get("/par")["as_dealt"] == [False]


def test_a_deal_cannot_be_drawn_or_rolled_again(client):
    phone = Phone(client, deal=7)
    before = position(phone)
    phone.act("roll", at=[0, 0])
    assert (phone.act("draw")["undo"], position(phone)) == (None, before)
    assert phone.ask("draw", tile=NumberedDeal("domingo", 7).tiles()[1]).status_code == 422


def test_a_photo_of_another_tile_than_the_deals_is_only_offered(client, reader):
    phone, deal = Phone(client, deal=7), NumberedDeal("domingo", 7)
    called = position(phone).drawn
    other = next(tile for tile in deal.tiles()[1:] if tile[0])
    reader.will_read(square(deal.starting_die, "{}-{} 0,1 0,2".format(*other)))
    assert phone.photograph()["seats"][0]["offer"]
    values = "{}-{} 0,1:{} 0,2:{}".format(*called.tile, *called.values)
    reader.will_read(square(deal.starting_die, values))
    assert phone.photograph()["seats"][0]["moves"] == 1
    assert position(phone).drawn.tile == deal.tiles()[1]


@pytest.mark.parametrize("deal", [0, -1, 10**9, "7", 1.5, True])
def test_a_deal_that_is_no_number_from_1_is_refused(client, deal):
    assert client.post("/api/games", json={"game": "domingo", "deal": deal}).status_code == 400


def test_todays_deal_is_the_date_and_the_next_game_is_another(client):
    earliest = deal_of_the_day(date.today())
    phone = Phone(client, deal="today")
    assert earliest <= phone.act("end")["deal"] <= deal_of_the_day(date.today())
    assert 0 < client.post(f"{phone.url}/again").json["deal"] < 10**6


def test_several_players_get_the_deals_calls_lines_and_dice(client):
    deal, names = NumberedDeal("domingo", 7), ["Ann", "Ben"]
    phone = Phone(client, deal=7, mode="same-tile", players=names)
    for tile in deal.tiles()[:4]:
        phone.act("call")
        for seat in (0, 1):
            assert position(phone, seat).drawn == Drawn(tile, deal.rolled(tile))
            lay(phone, seat)
    line = Phone(client, deal=7, mode="draft", players=names).act("line")["round"]["line"]
    assert tuple(tuple(each["tile"]) for each in line) == deal.tiles(2)[:2]


@pytest.mark.parametrize("game", SOLITAIRES)
def test_a_solitaire_turns_up_by_itself_and_is_reviewed_and_retried(client, game):
    phone, deal = Phone(client, game=game, deal=3), NumberedDeal(game, 3)
    opening = expected = deal.settled(GAMES[game].opening())
    for _ in range(3):
        plan = phone.get("/seats/0/hint")
        assert len(plan["reasons"]) == len(plan["moves"]) > 0
        for move in advice.hint(expected).moves:
            phone.act("move", to=move.target + 1, **{"from": move.source + 1})
            expected = deal.settled(GAMES[game].play(expected, move))
            assert position(phone) == expected
    turns = phone.get("/seats/0/review")["turns"]
    assert (len(turns), position_from_json(turns[0]["position"])) == (3, opening)
    again = client.post(f"{phone.url}/seats/0/retry", json={"index": turns[1]["index"]}).json
    assert (again["seats"][0]["position"], again["retry"]) == (turns[1]["position"], True)
    assert client.post(f"{phone.url}/seats/0/retry", json={"index": 999}).status_code == 400


def test_hints_undoing_a_deal_and_retries_set_no_record_and_options_have_their_own(client):
    honest = played_out(client, deal=7, players=["Ann"])
    centred = played_out(client, deal=7, rules=["centre"], players=["Ben"])
    hinted, undone = Phone(client, deal=7), Phone(client, deal=7)
    hinted.get("/seats/0/hint")
    hinted.act("rename", name="Cy")
    lay(undone)
    undone.act("undo")
    retried = Phone(client)
    retried.view = client.post(f"{honest.url}/seats/0/retry", json={"index": 10}).json
    retried.url = f"/api/games/{retried.view['id']}"
    for phone in (hinted, undone, retried):
        while phone.view["status"] == "playing":
            lay(phone)
        assert phone.view["seats"][0]["aided"]
    review = honest.get("/seats/0/review")
    assert review["expected"] + review["luck"] - review["cost"] == pytest.approx(review["score"])
    figures = client.get("/api/statistics").json
    best = {each["id"]: each.get("options") for each in figures["best"]}
    assert best == {honest.view["id"]: None, centred.view["id"]: ["Die in the centre"]}
    plots = {games[0]["name"]: games for games in figures["plots"]}
    assert plots.keys() == {"Ann", "Ben", "Cy", ""}
    assert [(g["aided"], g["cost"]) for g in plots["Ann"]] == [
        (0, pytest.approx(review["cost"])),
        (1, None),
    ]


@pytest.mark.parametrize("game", GAMES)
def test_the_picture_shows_the_name_and_the_deal(client, game):
    def picture(**settings):
        answer = client.get(f"{Phone(client, game=game, **settings).url}/picture")
        assert (answer.mimetype, Image.open(io.BytesIO(answer.data)).size) == (
            "image/png",
            (1080, 1080),
        )
        return answer.data

    assert len({picture(), picture(deal=7), picture(deal=7, players=["さくら {x}"])}) == 3


@pytest.mark.parametrize("game", SOLITAIRES[1:])
def test_a_game_without_a_render_has_a_deal_as_its_sample(client, game):
    view = client.post(f"/api/games/from-photo?sample&game={game}").json
    assert (view["game"], view["sample"], bool(view["seats"][0]["legal"])) == (game, True, True)
