"""The `companion` command. Each subcommand is a module here, imported only when it is called."""

import codecs
import io
import os
import sys
from importlib import import_module

import click

from companion import __version__, libraries
from companion.cli.terminal import printable
from companion.rules.errors import CompanionError

COMMANDS = ("serve", "score", "hint", "read", "see", "follow", "calibrate")
_PLAINER = {"×": "x", "“": '"', "”": '"', "’": "'", "…": "...", "→": "->", "·": "-", "°": " deg"}


def _drop_unwritable_output() -> None:
    """Or Python would try it again as it exits, and fail with a second message and status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:  # it may quote a name
            lines = map(printable, error.format_message().split("\n"))
            raise click.UsageError("\n".join(lines), error.ctx) from error
        except CompanionError as error:
            raise click.ClickException(printable(error.message)) from error
        except ImportError as error:
            raise click.ClickException(libraries.explained(error).message) from error
        except BrokenPipeError:
            raise  # Click ends quietly
        except OSError as error:  # such as a full disk under standard output
            _drop_unwritable_output()
            raise click.ClickException(printable(error)) from error


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="companion")
def companion() -> None:
    """Score Domingo and get hints in five domino solitaires, from a photo of the table."""


def _plainer(error: UnicodeError) -> tuple[str, int]:
    """Stand in for characters that the console lacks."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_PLAINER.get(letter, "?") for letter in lacking), error.end


def main() -> None:
    codecs.register_error("plainer", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainer")
    companion(prog_name="companion")
