"""An exact solver for Wong's Game and Ganymede.

The names exported here are the public API; the modules beneath are free to change.
"""

from smallboard.answer import Analysis, Answer, MoveValue, Outcome, Progress, Source, Value
from smallboard.errors import (
    CertificateError,
    CheckpointError,
    ClusterError,
    InputError,
    MoveError,
    OptionError,
    PositionError,
    TableError,
)
from smallboard.games.ganymede import Ganymede
from smallboard.games.grid import Cell, Side, Size
from smallboard.games.move import Move
from smallboard.games.position import Game, Position
from smallboard.games.wong import Wong
from smallboard.play.opponent import Opponent
from smallboard.play.review import Review, ReviewedMove, review_game
from smallboard.solver import Solver
from smallboard.solving.cost.estimate import CostEstimate
from smallboard.tables.batch import Batch
from smallboard.tables.coverage import TableKind
from smallboard.tables.entry import Bounds
from smallboard.tables.table import Table, TableInfo
from smallboard.version import __version__ as __version__

__all__ = [
    "Analysis",
    "Answer",
    "Batch",
    "Bounds",
    "Cell",
    "CertificateError",
    "CheckpointError",
    "ClusterError",
    "CostEstimate",
    "Game",
    "Ganymede",
    "InputError",
    "Move",
    "MoveError",
    "MoveValue",
    "Opponent",
    "OptionError",
    "Outcome",
    "Position",
    "PositionError",
    "Progress",
    "Review",
    "ReviewedMove",
    "Side",
    "Size",
    "Solver",
    "Source",
    "Table",
    "TableError",
    "TableInfo",
    "TableKind",
    "Value",
    "Wong",
    "review_game",
]
