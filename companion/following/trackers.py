"""The code that follows each layout."""

from collections.abc import Callable

from companion.following.columns.tracker import ColumnsTracker
from companion.following.hypothesis import Tracker
from companion.following.row.tracker import RowTracker
from companion.following.sideways.tracker import SidewaysTracker
from companion.following.square.tracker import SquareTracker
from companion.reading.columns.placing import suited_to_columns
from companion.rules import Layout
from companion.vision.detections import Detections

TRACKERS: dict[Layout, Callable[[str | None], Tracker]] = {
    "square": SquareTracker,
    "columns": ColumnsTracker,
    "sideways": SidewaysTracker,
    "row": RowTracker,
}
"""By a game's first layout. The tracker of columns tells flat ones from stacks."""
SECOND_LOOKS: dict[Layout, Callable[[Detections], Detections]] = {
    "columns": suited_to_columns,
    "sideways": Detections.levelled,
    "row": Detections.levelled,
}
"""For a layout that needs it, a way to search a picture again, suited to its pieces."""
