"""The position of a flat layout in one photo, with its doubts and its questions."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from companion.reading import refusals, retake
from companion.reading.doubts import THRESHOLDS, contested
from companion.reading.flat.search import Guess, guesses
from companion.reading.flat.spread import Spread
from companion.reading.flat.views import FlatLayout, is_out_of_view, outlines_of
from companion.reading.results import RIGHTWARDS, Choice, Doubt, Question, Reading
from companion.rules import Mend, Place, Position, Rules, say

WHICH_TILES = "which-tiles"
_CLOSE = 3.9
"""A rival that costs less than this more is right one time in fifty, and so is asked about."""
_OVERRULED = 2.5
"""A tile that is read against its own evidence by this cost is in doubt, whatever the rules say."""
_UPRIGHT = 0.75
"""The cosine within which a photo counts as taken from the player's seat."""
_MOST_DOUBTS, _MOST_CHOICES = 3, 4
"""With more places in doubt, a cause is looked for. More choices would not fit a phone."""
_NO_CHANCE = 3
"""So many tiles side by side were laid so on purpose."""


def tile_doubt(position: Position, place: Place, others: Sequence[str | None]) -> Doubt:
    message = say("Check the tile that was read as the {tile}.", tile=position.contents[place])
    return Doubt(message, place, tuple(others))


def _tile_doubts(found: list[Guess], suspect: set[Place]) -> Iterator[Doubt]:
    best = found[0]
    spots = dict(enumerate(best.read))
    alike = (guess for guess in found if guess.view is best.view)
    rivals = [(g.cost, {(0, n): g.read[spot] for n, spot in spots.items()}) for g in alike]
    others = {spots[n]: names for (_, n), names in contested(rivals, THRESHOLDS["columns"]).items()}
    for place, spot in best.shown.items():
        name = best.read[spot]
        if spot in others:
            yield tile_doubt(best.position, place, others[spot])
        elif spot.costs[name] > _OVERRULED or spot.hidden > 0.5 or place in suspect:
            yield tile_doubt(best.position, place, [n for n in spot.costs if n != name][:3])
    if any(not best.read[spot] and (spot in others or spot.best) for spot in best.read):
        yield Doubt(say("Check that no tile is missing."))


def _tiles_of(guess: Guess) -> list[list[int]]:
    """Return which of the picture's tiles are in each pile. Those of a handful have no order."""
    piles = [[hash(spot) for spot in pile if guess.read[spot]] for pile in guess.view.piles]
    ordered = len(dict(guess.view.ends))
    return [*piles[:ordered], *map(sorted, piles[ordered:])]


def _question(code: str, message: str, choices: Iterable[tuple[str, Position]]) -> Question:
    """Each choice starts the game afresh, so the next picture that fits the game settles it."""
    distinct = [*dict([*choices][::-1]).items()][::-1][:_MOST_CHOICES]
    return Question(
        code, message, tuple(Choice(s, p, (Mend(p, afresh=True),)) for s, p in distinct)
    )


class _Rivals:
    """The close readings that have the tiles in other places, by how they differ from the best."""

    def __init__(self, layout: FlatLayout, found: list[Guess]) -> None:
        self._layout, self._best = layout, found[0]
        self.renumbered, self.turned, self.others = [found[0]], [found[0]], [found[0]]
        own = _tiles_of(best := found[0])
        filled, spare = [*filter(None, own[: layout.ordered])], own[layout.ordered :]
        for guess in found:
            tiles = _tiles_of(guess)
            if guess.cost > best.cost + _CLOSE or guess.view is best.view or tiles == own:
                continue
            theirs = [*filter(None, tiles[: layout.ordered])]
            if tiles[layout.ordered :] != spare:
                self.others.append(guess)
            elif theirs == filled:
                self.renumbered.append(guess)
            else:
                is_turned = theirs == [pile[::-1] for pile in filled[::-1]]
                (self.turned if is_turned else self.others).append(guess)

    def questions(self) -> Iterator[Question]:
        if self.others[1:]:
            choices = ((self._tiles(guess), guess.position) for guess in self.others)
            yield _question(WHICH_TILES, say("Which tiles are in play?"), choices)
        if self.turned[1:]:
            choices = ((self._free(guess), guess.position) for guess in self.turned[:2])
            yield _question("which-end", say("At which end does play go on?"), choices)
        if self.renumbered[1:]:
            choices = ((self._empty(guess), guess.position) for guess in self.renumbered)
            yield _question("empty-columns", say("Which columns are empty?"), choices)

    def _tiles(self, guess: Guess) -> str:
        piles = self._layout.in_play(guess.position)
        return " / ".join(" ".join(pile) for pile in piles if pile)

    def _free(self, guess: Guess) -> str:
        piles = self._layout.in_play(guess.position)[: self._layout.ordered]
        return say("At {tiles}", tiles=", ".join(pile[-1] for pile in piles if pile))

    def _empty(self, guess: Guess) -> str:
        piles = self._layout.in_play(guess.position)[: self._layout.ordered]
        numbers = (str(k + 1) for k, pile in enumerate(piles) if not pile)
        return say("Empty: {columns}", columns=", ".join(numbers))


def _is_a_game(layout: FlatLayout, spread: Spread, guess: Guess, is_legal: bool) -> bool:
    """A few tiles must be clear and keep the rules. Many may break one, if they fill the piles."""
    spots = guess.shown.values()
    if spread.worth(spots) <= 0 or all(spot.is_plain for spot in spots):
        return False
    if 2 * spread.hemmed_in(spots) > len(spots):
        return False  # such as the free tiles of seven columns
    if len(spots) < layout.telling:
        return is_legal and all(spot.is_clear or spot.is_plain for spot in spots)
    filled = sum(map(bool, layout.in_play(guess.position)[: layout.ordered]))
    return is_legal or 2 * filled > layout.ordered


def read_flat(layout: FlatLayout, spread: Spread, rules: Rules, side: str | None) -> Reading:
    detections, photo = spread.detections, spread.detections.photo
    if not (found := guesses(layout, spread, side, rules)):
        is_covered = refusals.hand_covers(detections, detections.halves.patches)
        raise refusals.hand() if is_covered else retake.nothing_found(detections)
    best, rivals = found[0], _Rivals(layout, found)
    shown, broken = best.shown, layout.game.problems(best.position, rules)
    patches = np.concatenate([spot.halves for spot in shown.values()])
    doubts = [*_tile_doubts(found, {place for problem in broken for place in problem.places})]
    ends = [spot for k, spot in best.view.ends if (k, 0) in shown]
    if refusals.hand_covers(detections, np.concatenate([patches, *(end.halves for end in ends)])):
        raise refusals.hand()
    is_shaky = bool(broken) or len(doubts) > _MOST_DOUBTS
    if is_shaky and (cause := refusals.cause(photo, detections, patches)):
        raise cause
    if not _is_a_game(layout, spread, best, is_legal=not broken):
        raise retake.nothing_found(detections)
    advice = retake.advice(photo, detections, patches)
    if any(is_out_of_view(spread, end) for end in ends) and retake.cut_off() not in advice:
        advice.append(retake.cut_off())
    is_upright = best.view.rightwards @ RIGHTWARDS[side or "bottom"] > _UPRIGHT
    is_broken_off = len(best.view.ends) > 2 * layout.ordered
    if rivals.others[1:] or len(shown) < _NO_CHANCE or is_broken_off or layout.has_a_double(spread):
        doubts.append(Doubt(say("Check that these are the tiles in play.")))
    elif rivals.turned[1:] and not is_upright:
        doubts.append(Doubt(say("Check that the tiles were read from the right end.")))
    return Reading(
        best.position,
        broken,
        (*doubts, *map(Doubt, advice)),
        (*rivals.questions(), *layout.questions(best.position, best.others)),
        tuple(advice),
        outlines_of(spread, best.view, shown),
    )
