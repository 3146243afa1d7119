"""Positions for the tests of rules and hints."""

from itertools import combinations

from companion.rules import ALL_TILES, GAMES, Columns, Laid, Row, Square, domingo, solitaire_named

DOMINGO_OPTIONS = [option.name for option in GAMES["domingo"].options]
DOMINGO_RULES = [
    frozenset(chosen)
    for size in range(5)
    for chosen in combinations(sorted(set(DOMINGO_OPTIONS) - {"shared-dice"}), size)
]


def columns(game, text):
    """Columns from the left, parted by bars."""
    return Columns(game, tuple(tuple(column.split()) for column in text.split("|")))


def luzon(text, reserve=""):
    return Columns("luzon", columns("luzon", text).columns, tuple(reserve.split()))


def row(text, stock=0, removed=""):
    return Row("castle-rock", tuple(text.split()), stock, tuple(removed.split()))


def rolled(tile, chance):
    return tuple(pips or chance.randint(1, 6) for pips in tile)


def random_squares(chance, rules=frozenset(), sets=1):
    """Each position of a game played at random, with its drawn tile."""
    square = domingo.new_square(chance.randint(1, 6), sets)
    for tile in chance.sample(ALL_TILES * sets, 12):
        square = domingo.draw(square, tile, rolled(tile, chance))
        yield square
        places = domingo.placements(square, rules)
        if not places:
            return
        square = domingo.lay(square, chance.choice(places), rules)


def random_deals(game, chance, rules=frozenset(), moves=40):
    deal = solitaire_named(game).deal(chance)
    for _ in range(moves):
        yield deal
        legal = deal.game.legal_moves(deal.position, rules)
        if not legal:
            return
        deal = deal.play(chance.choice(legal), rules)


def square_of(die, *turns):
    """Put tiles down unchecked. Each turn is a tile and its cells, counted from the die."""
    cells, tiles = {(0, 0): die}, []
    for tile, *at in turns:
        cells.update(zip(at, tile, strict=True))
        tiles.append(Laid(tile, tuple(at)))
    return Square.from_cells(cells, tiles)
