"""Answer each input in turn. One that fails is reported, and the rest go on."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion import libraries
from companion.cli.inputs import STANDARD_INPUT, Input, opened
from companion.cli.overlay_files import OverlayFiles
from companion.cli.terminal import printable
from companion.cli.words import answer_lines
from companion.rules import CompanionError

if TYPE_CHECKING:
    from companion.api import Answer
    from companion.cli.inputs import Opener

_TIPS = {
    "not-double-six": "`companion see --set 9` or `--set 12` counts their pips.",
    "which-game": "Name it with --game.",
    "no-drawn-tile": "Name it with --drawn, as in --drawn 3-5.",
    "needs-value": "(--roll gives the drawn tile's; a cell's is typed in the grid.)",
}


def answer_each(
    names: Sequence[str],
    opener: Opener,
    answer: Callable[[Any], Answer],
    as_json: bool,
    overlay: Path | None,
) -> None:
    """`opener` turns a file's bytes into a photo or a position, and `answer` takes that."""
    overlays = OverlayFiles(overlay, names) if overlay else None
    several = len(names) > 1 or STANDARD_INPUT in names

    def outcome_of(given: Input) -> Answer | CompanionError:
        try:
            if isinstance(given.content, Exception):
                raise given.content
            return answer(given.content)
        except CompanionError as error:
            return error
        except ImportError as error:
            return libraries.explained(error)
        except Exception as error:  # a fault of ours must not cost the other inputs their answers
            message = f"Domino Companion failed on this input. Please report it: {error!r}"
            return CompanionError("internal", message)

    failed = False
    with _progress(names) as stepping_aside:
        for given in opened(names, opener):
            outcome, extra = outcome_of(given), {}
            if overlays and not isinstance(outcome, CompanionError):
                try:
                    extra = {"overlay": str(overlays.write(given, outcome))}
                except CompanionError as error:
                    outcome = error
            failed |= isinstance(outcome, CompanionError)
            with stepping_aside():
                if as_json:
                    click.echo(json.dumps({"input": given.name, **_json(outcome), **extra}))
                else:
                    _tell(given, outcome, extra.get("overlay"), several)
    sys.exit(int(failed))


def _json(outcome: Answer | CompanionError) -> dict[str, Any]:
    if isinstance(outcome, CompanionError):
        return {"error": {"code": outcome.code, "message": outcome.message}}
    return outcome.to_json()


def _tell(
    given: Input, outcome: Answer | CompanionError, overlay: str | None, several: bool
) -> None:
    name = "standard input" if given.name == STANDARD_INPUT else printable(given.name)
    if isinstance(outcome, CompanionError):
        misread = given.photo and outcome.code == "bad-position"
        tip = "`companion read` shows what was read." if misread else _TIPS.get(outcome.code, "")
        click.echo(f"{name}: {printable(outcome.message)} {tip}".strip(), err=True)
        return
    lines = answer_lines(outcome) + (["", f"Drawn in {printable(overlay)}"] if overlay else [])
    click.echo("\n".join([click.style(name, underline=True), *lines, ""] if several else lines))


@contextmanager
def _progress(names: Sequence[str]) -> Iterator[Callable[[], Any]]:
    """A bar on a terminal. Gives a context in which to print an answer, which counts a step."""
    if len(names) < 2 or STANDARD_INPUT in names or not sys.stderr.isatty():
        yield nullcontext
        return

    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(
        console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    )
    task = bar.add_task("Reading", total=len(names))

    @contextmanager
    def stepping_aside() -> Iterator[None]:
        bar.stop()
        yield
        bar.advance(task)
        bar.start()

    with bar:
        yield stepping_aside
