"""What `companion follow` prints as a game goes on, and the answers that are typed to it."""

import json
import queue
import sys
import threading
import unicodedata
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import Progress

from companion import advice
from companion.cli.words import position_lines
from companion.following.sightings import Sighting
from companion.live.sources import Shot, Source
from companion.live.watcher import Watcher
from companion.reading.results import Choice
from companion.rules import CompanionError, Position, Rules, Square, score, tile_name


class Commentary:
    """Every picture of a folder gets an answer. A camera or a video gets one when there is news."""

    def __init__(self, source: Source, rules: Rules, *, hints: bool, as_json: bool) -> None:
        self.failed = False
        self._source, self._rules, self._hints, self._as_json = source, rules, hints, as_json
        self._last: dict[str, Any] | None = None
        self._shown: Position | None = None
        self._trouble: str | None = None
        self._first_frame: float | None = None
        self._choices: tuple[Choice, ...] = ()
        self._typed: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._can_answer = source.camera is not None and _at_a_terminal()
        shows_bar = source.camera is None and sys.stderr.isatty()
        self._bar = Progress(
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not shows_bar,
        )

    def run(self, watcher: Watcher, adopt: Callable[[Position], None]) -> None:
        if self._can_answer:
            threading.Thread(target=self._listen, daemon=True).start()
        task = self._bar.add_task("Following", total=1)
        with ExitStack() as running:
            if not self._bar.disable:
                running.enter_context(self._bar)
            for shot in running.enter_context(closing(self._source.shots(watcher.pause))):
                self._bar.update(task, completed=self._source.share_done)
                if answer := self._answer():
                    adopt(answer.position)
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
                self._tell(shot.name, None, watcher.take(shot.content))
                return
            if self._first_frame is None:
                self._first_frame = shot.seconds
            sighting = watcher.feed(shot.content, shot.seconds)
            if sighting and self._is_news(sighting):
                self._tell(shot.name, shot.seconds - self._first_frame, sighting)
        elif self._source.camera is None:
            self.fail(shot.name, shot.content)
        elif shot.content.code != self._trouble:
            self._trouble = shot.content.code
            self._complain(shot.name, shot.content)

    def _is_news(self, sighting: Sighting) -> bool:
        told = sighting.to_json()
        if not sighting.steps:
            if not sighting.settled or sighting.event.kind == "hand" or told == self._last:
                return False
            # That all is as it was is news only after a complaint.
            calm = self._last and self._last["event"]["kind"] not in ("illegal", "unclear")
            same = self._last and all(told[k] == self._last[k] for k in ("position", "questions"))
            if sighting.event.kind == "unchanged" and calm and same:
                return False
        self._last = told
        return True

    def _tell(self, name: str, seconds: float | None, sighting: Sighting) -> None:
        position = sighting.reading.position if sighting.reading else None
        is_new, self._shown = position != self._shown, position
        self._choices = sighting.questions[0].choices if sighting.questions else ()
        if self._as_json:
            answer: dict[str, Any] = {"input": name, **sighting.to_json()}
            if seconds is not None:
                answer["seconds"] = round(seconds, 2)
            if isinstance(position, Square):
                answer["score"] = score(position, self._rules).total
            if position and (hint := self._hint(position)):
                answer["hint"] = hint.to_json()
            self._print(json.dumps(answer))
            return
        when = Path(name).name if seconds is None else f"{seconds // 60:.0f}:{int(seconds % 60):02}"
        illegal = sighting.event.kind == "illegal"
        message = click.style(sighting.event.message, bold=True, fg="red" if illegal else None)
        lines = [f"{click.format_filename(when)}  {message}"]
        if position and is_new:
            lines += self._position(position)
        for question in sighting.questions:
            lines.append(f"  {question.message}")
            lines += [f"    {n}. {choice.label}" for n, choice in enumerate(question.choices, 1)]
            if self._can_answer and question is sighting.questions[0] and question.choices:
                lines.append("  Type the number, then Enter.")
        self._print("\n".join(lines))

    def _position(self, position: Position) -> list[str]:
        lines = position_lines(position)
        if isinstance(position, Square):
            drawn = f", drawn: {tile_name(position.drawn.tile)}" if position.drawn else ""
            lines.append(f"  Score: {score(position, self._rules).total}{drawn}")
        hint = self._hint(position)
        if isinstance(hint, advice.ColumnsHint):
            lines.append(f"  Hint: {' '.join([*hint.steps[:1], hint.message])}")
        elif hint:
            lines.append(f"  Hint: {hint.message}")
        return [*lines, ""]

    def _hint(self, position: Position) -> advice.SquareHint | advice.ColumnsHint | None:
        if self._hints:
            with suppress(CompanionError):  # no tile is drawn yet, or a value is still to come
                return advice.hint(position, self._rules)
        return None

    def _listen(self) -> None:
        for line in sys.stdin:
            self.type(line)

    def _answer(self) -> Choice | None:
        if self._typed.empty():
            return None
        typed = self._typed.get()
        numbered = {str(n): choice for n, choice in enumerate(self._choices, 1)}
        if typed in numbered:
            self._choices = ()
        elif numbered:
            self._print(f"Type a number from 1 to {len(numbered)}.", err=True)
        return numbered.get(typed)

    def _complain(self, name: str, error: CompanionError) -> None:
        if self._as_json:
            failure = {"code": error.code, "message": error.message}
            self._print(json.dumps({"input": name, "error": failure}))
        else:
            about = "" if self._source.camera is not None else f"{click.format_filename(name)}: "
            self._print(about + error.message, err=True)

    def _print(self, text: str, err: bool = False) -> None:
        stepping_aside = self._bar.live.is_started
        if stepping_aside:
            self._bar.stop()
        click.echo(text, err=err)
        if stepping_aside:
            self._bar.start()


def _at_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
