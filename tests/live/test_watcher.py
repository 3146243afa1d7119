import numpy as np
import pytest

from companion.following.verdict import Verdict
from companion.live.calibration import Calibration, View
from companion.live.watcher import Watcher
from companion.rules import Square
from tests.live.helpers import ScriptedFollower, half_tile, noisy, table

TABLE = table((640, 360))
PLAYED = half_tile(TABLE.copy(), (300, 200), 3)
UNSETTLED = Verdict("unclear", "Hard to tell.", settled=False)
DIE = Square(((3,),))


def with_hand(frame, step, top=120):
    frame = frame.copy()
    left = 220 + 15 * (step % 9)
    frame[top : top + 30, left : left + 60] = (150, 170, 230)
    return frame


def looks(watcher, frames, rate=10, start=0.0):
    """The times at which the watcher looked."""
    times = [start + index / rate for index in range(len(frames))]
    fed = [
        (time, watcher.feed(frame, time, None)) for frame, time in zip(frames, times, strict=True)
    ]
    return [round(time, 2) for time, verdict in fed if verdict]


@pytest.mark.parametrize(("rate", "first"), [(5, 0.4), (10, 0.3), (15, 0.33)])
def test_a_still_table_is_read_once(rate, first):
    watcher = Watcher(ScriptedFollower())
    assert looks(watcher, [noisy(TABLE, seed) for seed in range(15)], rate) == [first]
    assert not watcher.busy


def test_a_move_is_read_only_after_the_hand_has_left():
    follower = ScriptedFollower()
    frames = [TABLE] * 5 + [with_hand(TABLE, step) for step in range(45)] + [PLAYED] * 10
    assert looks(Watcher(follower), frames) == [0.3, 5.3]
    assert follower.disturbed > 45
    assert np.array_equal(follower.photos[-1].pixels(640), PLAYED)


def test_a_hand_that_changes_nothing_costs_no_look():
    frames = [TABLE] * 5 + [with_hand(TABLE, step) for step in range(5)] + [TABLE] * 10
    assert looks(Watcher(ScriptedFollower()), frames) == [0.3]


def test_a_slow_drift_adds_up():
    fade = [(TABLE + (PLAYED - TABLE.astype(float)) * n / 150).astype(np.uint8) for n in range(40)]
    assert len(looks(Watcher(ScriptedFollower()), fade)) > 1


def test_one_changed_pip_is_read_though_no_hand_was_seen():
    before = half_tile(TABLE.copy(), (300, 200), 2)
    frames = [noisy(before if seed < 6 else PLAYED, seed) for seed in range(25)]
    first, second = looks(Watcher(ScriptedFollower()), frames)
    assert first == 0.3 and 0.6 <= second <= 1.3


def test_a_blinking_speck_does_not_hold_up_the_game():
    lit = TABLE.copy()
    lit[200:203, 300:303] = 255
    assert looks(Watcher(ScriptedFollower()), [TABLE, lit] * 3) == [0.3]


def test_an_unsettled_view_gets_more_frames():
    settling = ScriptedFollower(UNSETTLED, UNSETTLED, Verdict("unchanged", "The same."))
    assert looks(Watcher(settling), [TABLE] * 20) == [0.3, 0.4, 0.5]
    assert settling.disturbed == 1


def test_a_correction_has_the_same_picture_read_again():
    watcher = Watcher(ScriptedFollower())
    looks(watcher, [TABLE] * 5)
    watcher.look_again()
    assert looks(watcher, [TABLE] * 5, start=0.5) == [0.5]


def test_a_clock_that_starts_again_does_not_stop_the_game():
    watcher = Watcher(ScriptedFollower())
    looks(watcher, [TABLE] * 5, start=900)
    assert looks(watcher, [PLAYED] * 5) == [0.3]


def test_movement_outside_the_watched_part_is_not_seen():
    watcher = Watcher(ScriptedFollower(), Calibration(View(region=(0, 0.2, 1, 1))))
    assert looks(watcher, [with_hand(TABLE, step, top=0) for step in range(10)]) == [0.3]


def test_a_player_who_fidgets_in_view_does_not_hold_up_the_game():
    outline = ((0.3, 0.4), (0.7, 0.4), (0.7, 0.7), (0.3, 0.7))
    seen = Verdict("unchanged", "The same.", outlines={(0, 0): outline})
    frames = [with_hand(TABLE if step < 40 else PLAYED, step, top=0) for step in range(50)]
    assert looks(Watcher(ScriptedFollower(seen)), frames) == [3.0, 4.3]


def test_outlines_come_back_on_the_frame():
    seen = Verdict("started", "Go.", outlines={(0, 0): ((0.0, 0.0),)})
    calibration = Calibration(View(mirrored=True, region=(0.25, 0.5, 0.75, 1)))
    verdict = Watcher(ScriptedFollower(seen), calibration).take(TABLE, None)
    assert verdict.outlines == {(0, 0): ((0.75, 0.5),)}


def test_a_picture_by_itself_is_looked_at_until_it_is_settled():
    follower = ScriptedFollower(UNSETTLED, Verdict("moved", "Laid."))
    assert Watcher(follower).take(TABLE, None).kind == "moved"
