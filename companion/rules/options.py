"""The options that a game can be played with."""

from dataclasses import dataclass

Rules = frozenset[str]
"""The names of the options that are switched on. A game ignores those of other games."""


@dataclass(frozen=True)
class Option:
    name: str
    title: str
    description: str
