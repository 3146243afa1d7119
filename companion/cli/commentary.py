"""What `companion follow` prints as a game goes on, and the answers that are typed to it."""

import json
import queue
import sys
import threading
import unicodedata
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import Progress

from companion import advice
from companion.cli.terminal import printable
from companion.cli.words import position_lines
from companion.following.verdict import Verdict
from companion.live.sources import Shot, Source
from companion.live.watcher import Watcher
from companion.rules import CompanionError, Position, Rules, game_of, tile_name
from companion.table.unsaved import UnsavedGame


class Commentary:
    """Every picture of a folder gets an answer. A camera or a video gets one when there is news."""

    def __init__(
        self, source: Source, game: UnsavedGame, rules: Rules, *, hints: bool, as_json: bool
    ) -> None:
        self.failed = False
        self._source, self._rules, self._hints, self._as_json = source, rules, hints, as_json
        self._last: dict[str, Any] | None = None
        self._shown: Position | None = None
        self._trouble: str | None = None
        self._first_frame: float | None = None
        self._game = game
        self._choices: list[tuple[str, dict[str, object]]] = []
        self._typed: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._can_answer = source.camera is not None and _at_a_terminal()
        shows_bar = source.camera is None and sys.stderr.isatty()
        self._bar = Progress(
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not shows_bar,
        )

    def run(self, watcher: Watcher) -> None:
        if self._can_answer:
            threading.Thread(target=self._listen, daemon=True).start()
        task = self._bar.add_task("Following", total=1)
        with ExitStack() as running:
            if not self._bar.disable:
                running.enter_context(self._bar)
            for shot in running.enter_context(closing(self._source.shots(watcher.pause))):
                self._bar.update(task, completed=self._source.share_done)
                if answer := self._answer():
                    self._game.act(**answer)
                    watcher.look_again()
                self._take(shot, watcher)

    def type(self, line: str) -> None:
        """Take a typed answer, from any thread."""
        self._typed.put(unicodedata.normalize("NFKC", line).strip())

    def fail(self, name: str, error: CompanionError) -> None:
        self.failed = True
        self._complain(name, error)

    def _take(self, shot: Shot, watcher: Watcher) -> None:
        if not isinstance(shot.content, CompanionError):
            if self._trouble and not self._as_json:
                self._print("The camera is back.")
            self._trouble = None
            if shot.seconds is None:
                verdict = watcher.take(shot.content, self._game.record)
                self._game.take(verdict)
                self._tell(shot.name, None, verdict)
                return
            if self._first_frame is None:
                self._first_frame = shot.seconds
            if (
                seen := watcher.feed(shot.content, shot.seconds, self._game.record)
            ) and seen.settled:
                self._game.take(seen)
                if self._is_news(seen):
                    self._tell(shot.name, shot.seconds - self._first_frame, seen)
        elif self._source.camera is None:
            self.fail(shot.name, shot.content)
        elif shot.content.code != self._trouble:
            self._trouble = shot.content.code
            self._complain(shot.name, shot.content)

    def _told(self, verdict: Verdict) -> dict[str, Any]:
        record = self._game.record
        return {
            "position": None if record.is_blank else record.position.to_json(),
            "event": {"kind": verdict.kind, "message": verdict.message},
            "questions": [question.to_json() for question in self._game.seat.questions],
            "doubts": [doubt.to_json() for doubt in record.doubts],
        }

    def _is_news(self, verdict: Verdict) -> bool:
        told, last = self._told(verdict), self._last
        if verdict.kind == "hand" or told == last:
            return False
        # That all is as it was is news only after a complaint.
        calm = last and last["event"]["kind"] not in ("illegal", "unclear")
        same = last and all(told[key] == last[key] for key in ("position", "questions"))
        if verdict.kind == "unchanged" and calm and same:
            return False
        self._last = told
        return True

    def _tell(self, name: str, seconds: float | None, verdict: Verdict) -> None:
        record, seat = self._game.record, self._game.seat
        position = None if record.is_blank else record.position
        is_new, self._shown = position != self._shown, position
        if self._as_json:
            answer: dict[str, Any] = {"input": name, **self._told(verdict)}
            if seconds is not None:
                answer["seconds"] = round(seconds, 2)
            if position and (points := record.game.score(position, self._rules)) is not None:
                answer["score"] = points
            if position and (hint := self._hint(position)):
                answer["hint"] = hint
            self._print(json.dumps(answer))
        labels = [choice.label for question in seat.questions[:1] for choice in question.choices]
        self._choices = [
            (c, {"type": "answer", "question": 0, "choice": n}) for n, c in enumerate(labels)
        ]
        if seat.offer:
            self._choices = [("Take the table as it is", {"type": "adopt"})]
        if self._as_json:
            return
        when = Path(name).name if seconds is None else f"{seconds // 60:.0f}:{int(seconds % 60):02}"
        message = click.style(
            verdict.message, bold=True, fg="red" if verdict.kind == "illegal" else None
        )
        lines = [f"{printable(when)}  {message}"]
        if position and is_new:
            lines += self._position(position)
        lines += [f"  {doubt.message}" for doubt in verdict.doubts]
        lines += [f"  {question.message}" for question in seat.questions[:1]]
        if self._can_answer or not seat.offer:
            lines += [f"    {n}. {label}" for n, (label, _) in enumerate(self._choices, 1)]
        if self._can_answer and self._choices:
            lines.append("  Type the number, then Enter.")
        self._print("\n".join(lines))

    def _position(self, position: Position) -> list[str]:
        lines, held = position_lines(position), self._game.seat.held
        if (points := game_of(position).score(position, self._rules)) is not None:
            drawn = f", drawn: {tile_name(held[0].tile)}" if held else ""
            lines.append(f"  Score: {points}{drawn}")
        if hint := self._hint(position):
            lines.append(f"  Hint: {' '.join([*hint.get('steps', [])[:1], hint['message']])}")
        return [*lines, ""]

    def _hint(self, position: Position) -> dict[str, Any] | None:
        if self._hints:
            with suppress(CompanionError):  # no tile is drawn yet, or a value is still to come
                return advice.hint(position, self._rules).to_json()
        return None

    def _listen(self) -> None:
        for line in sys.stdin:
            self.type(line)

    def _answer(self) -> dict[str, object] | None:
        if self._typed.empty():
            return None
        typed = self._typed.get()
        numbered = {str(n): action for n, (_, action) in enumerate(self._choices, 1)}
        if typed in numbered:
            self._choices = []
        elif numbered:
            self._print(f"Type a number from 1 to {len(numbered)}.", err=True)
        return numbered.get(typed)

    def _complain(self, name: str, error: CompanionError) -> None:
        if self._as_json:
            failure = {"code": error.code, "message": error.message}
            self._print(json.dumps({"input": name, "error": failure}))
        else:
            about = "" if self._source.camera is not None else f"{printable(name)}: "
            self._print(about + printable(error.message), err=True)

    def _print(self, text: str, err: bool = False) -> None:
        stepping_aside = self._bar.live.is_started
        if stepping_aside:
            self._bar.stop()
        click.echo(text, err=err)
        if stepping_aside:
            self._bar.start()


def _at_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
