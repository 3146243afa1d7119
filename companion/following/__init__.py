"""Following a game from one still view of the table to the next."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from companion.following.follower import Follower

__all__ = ["Follower"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `record` and `verdict` alone need neither OpenCV nor the nets.
    if name != "Follower":
        raise AttributeError(name)
    from companion.following.follower import Follower

    return Follower
