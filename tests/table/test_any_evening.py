"""Whatever the players tap, photograph, correct and take back, a game can be played to its end."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from companion.following.verdict import Verdict
from companion.rules import ALL_TILES, CompanionError, Draw, Lay, Mend, TakeBack, domingo, low_first
from companion.table import Setup, Step, actions, outcome, pictures, rounds, stored
from companion.table.dealing import laid, without
from companion.table.edit import GameEdit
from companion.table.table import _opening

SEEDS = range(int(os.environ.get("COMPANION_FUZZ_SEEDS", "1")))
MOST_ACTIONS = 1500


class Club:
    def __init__(self, mode, count, chance):
        self.chance, self.mode, self.has_house_rules = chance, mode, False
        rules = frozenset(chance.sample(["shared-dice", "roll-after", "centre"], 1))
        sets = chance.choice([count, -(-count // 2)]) if mode == "draft" else 1
        setup = Setup(mode, rules, sets)
        names = [f"P{k}" for k in range(count)]
        self.edit = GameEdit(setup, [Step("", _opening("domingo", setup, names))])

    @property
    def seats(self):
        return self.edit.state.seats

    def change(self, index, work):
        """All or nothing, as in a saved game."""
        trial = GameEdit(self.edit.setup, self.edit.steps[-1:], index)
        work(trial)
        self.edit = trial

    def tap(self, index, type, **fields):
        self.change(index, lambda edit: actions.perform(edit, {"type": type, **fields}))

    def picture(self, index, *moves):
        verdict = Verdict("moved", "", moves, matches=True)
        self.change(index, lambda edit: pictures.take(edit, verdict, self.chance.random() < 0.5))

    def place(self, square):
        """One from which the square can still be filled, if there is any."""
        places = list(domingo.placements(square, self.edit.rules))
        self.chance.shuffle(places)
        trial = domingo.draw(square, (1, 2))
        good = (at for at in places if domingo.can_finish(domingo.put(trial, at), self.edit.rules))
        return next(good, places[0])

    def play_on(self):
        """Do one thing that the game waits for. A refusal here means that somebody is stuck."""
        setup, state = self.edit.setup, self.edit.state
        waiting = [(k, wait) for k, wait in enumerate(outcome.waits(setup, state)) if wait]
        wanting = [k for k, s in enumerate(self.seats) if rounds.wants_tile(s, setup.rules)]
        if state.round.line and (not waiting or self.chance.random() < 0.5):
            free = [place for place, taker in enumerate(state.round.takers) if taker is None]
            whose = rounds.picker(state, setup.rules)
            return self.tap(whose, "pick", place=self.chance.choice(free))
        is_ahead = self.mode in ("same-tile", "draft") and self.chance.random() < 0.05
        if not waiting or (is_ahead and wanting and not state.round.line):
            assert wanting
            return self.tap(0, {"same-tile": "call", "draft": "line", "solo": "draw"}[self.mode])
        index, wait = self.chance.choice(waiting)
        return getattr(self, f"give_{wait}")(index, self.seats[index].square)

    def give_offer(self, index, _):
        self.tap(index, self.chance.choice(["adopt", "dismiss"]))

    def give_die(self, index, square):
        self.tap(index, "roll", at=next(cell for cell, n in square.cells.items() if not n))

    def give_lay(self, index, square):
        if self.chance.random() < 0.5:
            return self.tap(index, "lay", at=self.place(square))
        return self.picture(index, Draw(square.drawn.tile), Lay(self.place(square)))

    def give_photo(self, index, _):
        square = domingo.new_square(3)
        for tile in self.chance.sample(ALL_TILES, 12):
            square = domingo.put(domingo.draw(square, tile), self.place(square))
        self.picture(index, Mend(square, afresh=True))

    give_part = give_photo

    def give_rule(self, index, square):
        pytest.fail(f"{self.edit.game.problems(square, self.edit.rules)}")

    def meddle(self):
        """Any of these may be refused, but none may spoil the game."""
        chance = self.chance
        index = chance.randrange(len(self.seats))
        seat, kind = self.seats[index], chance.choice("TLRRMCWWSNJGX")
        square, last = seat.square, (seat.square.tiles or [None])[-1]
        if kind == "T":
            self.tap(index, "take-back")
        elif kind == "L":
            self.picture(index, TakeBack())
        elif kind == "R" and last:
            self.tap(index, "remove-tile", at=last.at[0])
            if chance.random() < 0.5:
                at = [self.seats[index].in_position(seat.on_table(cell)) for cell in last.at]
                self.tap(index, "add-tile", tile=last.tile, at=at)
        elif kind == "M" and last and (free := self.unused(square)):
            self.has_house_rules = True
            self.tap(index, "add-tile", tile=chance.choice(free), at=last.at)
        elif kind == "C":
            self.tap(index, "call", instead=True)
        elif kind == "W" and square.drawn and not outcome.is_done(self.edit.setup, seat):
            self.has_house_rules = True
            if free := self.unused(square):
                self.picture(index, Draw(chance.choice(free)), Lay(self.place(square)))
        elif kind == "S":
            self.tap(index, "roll", at=square.start)
        elif kind == "N":
            self.tap(index, "rename", name=f"N{chance.randrange(99)}")
        elif kind == "J" and chance.random() < 0.2:
            self.tap(index, "add-player", name=f"J{chance.randrange(99)}")
        elif kind == "G" and chance.random() < 0.2 and len(self.seats) > 2:
            self.tap(index, "remove-player")
        elif kind == "X":
            self.picture(index, Mend(replace(square, drawn=None), afresh=True))

    def unused(self, square):
        """Tiles that really are to be had, for a player who takes the wrong one."""
        own = [low_first(tile.tile) for tile in square.tiles]
        left = rounds.stock(self.edit.setup, self.edit.state) if self.mode == "draft" else ALL_TILES
        line = [*map(low_first, self.edit.state.round.line)]
        return [tile for tile in left if tile not in own + line]

    def check(self):
        setup, now = self.edit.setup, self.edit.state.round
        everybodys = Counter()
        for seat in self.seats:
            tiles = [*laid(seat), *(drawn.tile for drawn in seat.held)]
            everybodys.update(own := Counter(map(low_first, tiles)))
            assert max(own.values(), default=0) <= setup.sets
            if self.mode not in ("same-tile", "draft"):
                continue
            given = now.turned if self.mode == "same-tile" else seat.picked
            assert len(tiles) <= 12
            assert not without([drawn.tile for drawn in seat.held], given)
            if not outcome.is_done(setup, seat):
                assert len(tiles) == min(len(given) + seat.brought, 12)
            assert self.has_house_rules or not without(tiles, given)
        if self.mode == "draft":
            assert max(everybodys.values(), default=0) <= setup.sets
            assert sorted(now.order) == list(range(len(self.seats)))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("mode", "count"),
    [
        ("solo", 1),
        *((mode, count) for mode in ("same-tile", "draft", "results") for count in range(2, 9)),
    ],
)
def test_nobody_is_stuck_and_no_tile_is_lost_or_doubled(mode, count, seed):
    club = Club(mode, count, chance := Random(f"{mode} {count} {seed}"))
    for number in range(MOST_ACTIONS):
        if outcome.status(club.edit.setup, club.edit.state) != "playing":
            break
        if number < 40 * count and chance.random() < 0.25:
            with suppress(CompanionError):
                club.meddle()
        else:
            club.play_on()
        club.check()
    assert outcome.status(club.edit.setup, club.edit.state) == "finished"
    assert [len(seat.square.tiles) for seat in club.seats] == [12] * len(club.seats)
    step = club.edit.steps[-1]
    assert stored.read_step(stored.write_step(step), club.edit.setup) == step
