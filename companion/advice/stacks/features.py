"""What the stacked games' network is told about a column.

A column is bytes from its base: 7a + b for the tile a-b, or one of the two codes below. A feature
is about one of the seven numbers or about the whole table, and is written as 8 × kind + subject.
Tuning compiles these same functions with Numba, so they keep to loops over integers, and call
nothing of ours.
"""

BACK = 49
"""This is a face-down tile or, as a column's last, one that is just being turned up."""
FORGOTTEN = 50
"""This is a face-up tile that is buried and not known."""

TABLE = 7
SUBJECTS = 8
MOST_FEATURES = 160
"""No column has more features than this."""

BUCCANEER, JUBILEE = range(2)
GAME_CODES = {"buccaneer": BUCCANEER, "jubilee": JUBILEE}

_HALVES = 2 * 7 * 9
BUCCANEER_KINDS = _HALVES + 3 * 8 * 5 * 3

_GOAL = 2 * 7 * 10
_BURIED = _GOAL + 7 * 8 * 8
_TILE = _BURIED + 7 * 7
_ORDER = _TILE + 49 * 5
_FAMILIES = _ORDER + 16 * 4
_OFFER = _FAMILIES + 7 * 7
JUBILEE_KINDS = _OFFER + 3 * 3 * 3 * 2


def buccaneer_features(place: int, column: bytes, out: list[int]) -> int:
    """Fill `out` for Buccaneer, where all numbers and places are alike, and return the count."""
    size, hidden = len(column), 0
    for code in column:
        hidden += code >= BACK
    turning = int(size > 0 and column[size - 1] >= BACK)
    footing = min(hidden, 6)
    out[0] = SUBJECTS * ((turning * 7 + footing) * 9 + min(size - hidden, 8)) + TABLE
    if size > 0 and column[0] < BACK and column[0] % 8 == 0:
        footing = 7
    count, rung, below = 1, 0, BACK
    for height in range(size):
        code = int(column[height])
        if code < BACK:
            where = (footing * 5 + min(size - 1 - height, 4)) * 3 + min(rung, 2)
            for half in range(1 if code % 8 == 0 else 2):
                number = code % 7 if half else code // 7
                role = 2
                if code % 8:
                    role = int(below < BACK and (number == below // 7 or number == below % 7))
                out[count] = SUBJECTS * (_HALVES + where * 3 + role) + number
                count += 1
            rung += 1
        below = code
    return count


def jubilee_features(place: int, column: bytes, out: list[int]) -> int:
    """Fill `out` for The Jubilee. A tile's family is its lower number, which names its column."""
    size, hidden, family = len(column), 0, 6 - place
    for code in column:
        hidden += code >= BACK
    home = 0
    while home < min(size, place + 1) and column[home] == 8 * family + home:
        home += 1
    turning = int(size > 0 and column[size - 1] >= BACK)
    out[0] = SUBJECTS * ((turning * 7 + min(hidden, 6)) * 10 + min(size, 9)) + TABLE
    out[1] = SUBJECTS * (_GOAL + (place * 8 + home) * 8 + min(size - home, 7)) + family
    out[2] = SUBJECTS * (_BURIED + place * 7 + min(hidden, 6)) + family
    count, below = 3, BACK
    for height in range(size):
        code, depth = int(column[height]), size - 1 - height
        low, high = code // 7, code % 7
        if code < BACK and height >= home:
            blocks = 0
            for lower in range(home, height):
                blocks |= int(column[lower] // 7 == low and column[lower] < code)
            on_next = int(below == code + 1 and high < 6)
            order = int(low == family) * 8 + blocks * 4 + on_next * 2 + int(hidden > 0)
            out[count] = SUBJECTS * (_TILE + code * 5 + min(depth, 4)) + low
            out[count + 1] = SUBJECTS * (_ORDER + order * 4 + min(depth, 3)) + low
            out[count + 2] = SUBJECTS * (_FAMILIES + low * 7 + place) + TABLE
            count += 3
        if code < BACK and depth < 3:
            where = (depth * 3 + min(max(size - 5, 0), 2)) * 2 + int(height < home)
            for half in range(1 if low == high else 2):
                role = 2 if low == high else half
                out[count] = SUBJECTS * (_OFFER + where * 3 + role) + (high if half else low)
                count += 1
        below = code
    return count


def least_moves(game: int, place: int, column: bytes) -> int:
    """Count the moves that must at least be made from this column. A won game has none left."""
    size = len(column)
    if game == JUBILEE:
        home = 0
        while home < min(size, place + 1) and column[home] == 8 * (6 - place) + home:
            home += 1
        return size - home
    if size > 0 and (column[0] >= BACK or column[0] % 8 != 0):
        return size - 1 if column[0] == BACK else size
    for height in range(1, size):
        if column[height] < BACK and column[height] % 8 == 0:
            return size - height
    return 0
