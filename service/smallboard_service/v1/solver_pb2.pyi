import datetime

from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Game(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    GAME_UNSPECIFIED: _ClassVar[Game]
    GAME_WONG: _ClassVar[Game]
    GAME_GANYMEDE: _ClassVar[Game]

class Slide(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SLIDE_UNSPECIFIED: _ClassVar[Slide]
    SLIDE_REQUIRED: _ClassVar[Slide]
    SLIDE_IF_ABLE: _ClassVar[Slide]
    SLIDE_OPTIONAL: _ClassVar[Slide]

class Side(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SIDE_UNSPECIFIED: _ClassVar[Side]
    SIDE_BLACK: _ClassVar[Side]
    SIDE_WHITE: _ClassVar[Side]

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTCOME_UNSPECIFIED: _ClassVar[Outcome]
    OUTCOME_BLACK: _ClassVar[Outcome]
    OUTCOME_WHITE: _ClassVar[Outcome]
    OUTCOME_DRAW: _ClassVar[Outcome]
    OUTCOME_UNKNOWN: _ClassVar[Outcome]

class Source(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SOURCE_UNSPECIFIED: _ClassVar[Source]
    SOURCE_TABLE: _ClassVar[Source]
    SOURCE_SEARCH: _ClassVar[Source]
GAME_UNSPECIFIED: Game
GAME_WONG: Game
GAME_GANYMEDE: Game
SLIDE_UNSPECIFIED: Slide
SLIDE_REQUIRED: Slide
SLIDE_IF_ABLE: Slide
SLIDE_OPTIONAL: Slide
SIDE_UNSPECIFIED: Side
SIDE_BLACK: Side
SIDE_WHITE: Side
OUTCOME_UNSPECIFIED: Outcome
OUTCOME_BLACK: Outcome
OUTCOME_WHITE: Outcome
OUTCOME_DRAW: Outcome
OUTCOME_UNKNOWN: Outcome
SOURCE_UNSPECIFIED: Source
SOURCE_TABLE: Source
SOURCE_SEARCH: Source

class Position(_message.Message):
    __slots__ = ("game", "text", "moves", "drops", "slide")
    GAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    DROPS_FIELD_NUMBER: _ClassVar[int]
    SLIDE_FIELD_NUMBER: _ClassVar[int]
    game: Game
    text: str
    moves: _containers.RepeatedScalarFieldContainer[str]
    drops: int
    slide: Slide
    def __init__(self, game: _Optional[_Union[Game, str]] = ..., text: _Optional[str] = ..., moves: _Optional[_Iterable[str]] = ..., drops: _Optional[int] = ..., slide: _Optional[_Union[Slide, str]] = ...) -> None: ...

class SearchOptions(_message.Message):
    __slots__ = ("time_limit", "komi", "outcome_only", "skip_line", "move_lines", "node_limit", "top", "soft_time_limit")
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    KOMI_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_ONLY_FIELD_NUMBER: _ClassVar[int]
    SKIP_LINE_FIELD_NUMBER: _ClassVar[int]
    MOVE_LINES_FIELD_NUMBER: _ClassVar[int]
    NODE_LIMIT_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    SOFT_TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    time_limit: _duration_pb2.Duration
    komi: float
    outcome_only: bool
    skip_line: bool
    move_lines: bool
    node_limit: int
    top: int
    soft_time_limit: _duration_pb2.Duration
    def __init__(self, time_limit: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., komi: _Optional[float] = ..., outcome_only: bool = ..., skip_line: bool = ..., move_lines: bool = ..., node_limit: _Optional[int] = ..., top: _Optional[int] = ..., soft_time_limit: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ("lower", "upper", "score", "estimate", "outcome")
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    lower: int
    upper: int
    score: int
    estimate: float
    outcome: Outcome
    def __init__(self, lower: _Optional[int] = ..., upper: _Optional[int] = ..., score: _Optional[int] = ..., estimate: _Optional[float] = ..., outcome: _Optional[_Union[Outcome, str]] = ...) -> None: ...

class Evaluation(_message.Message):
    __slots__ = ("position", "to_move", "is_over", "value", "best_move", "line", "timed_out", "source", "nodes", "seconds", "secured")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TO_MOVE_FIELD_NUMBER: _ClassVar[int]
    IS_OVER_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    BEST_MOVE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    TIMED_OUT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    SECURED_FIELD_NUMBER: _ClassVar[int]
    position: Position
    to_move: Side
    is_over: bool
    value: Value
    best_move: str
    line: _containers.RepeatedScalarFieldContainer[str]
    timed_out: bool
    source: Source
    nodes: int
    seconds: float
    secured: int
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., to_move: _Optional[_Union[Side, str]] = ..., is_over: bool = ..., value: _Optional[_Union[Value, _Mapping]] = ..., best_move: _Optional[str] = ..., line: _Optional[_Iterable[str]] = ..., timed_out: bool = ..., source: _Optional[_Union[Source, str]] = ..., nodes: _Optional[int] = ..., seconds: _Optional[float] = ..., secured: _Optional[int] = ...) -> None: ...

class MoveValue(_message.Message):
    __slots__ = ("move", "value", "line")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    move: str
    value: Value
    line: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, move: _Optional[str] = ..., value: _Optional[_Union[Value, _Mapping]] = ..., line: _Optional[_Iterable[str]] = ...) -> None: ...

class EvaluateRequest(_message.Message):
    __slots__ = ("position", "options")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    position: Position
    options: SearchOptions
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ("evaluation",)
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    evaluation: Evaluation
    def __init__(self, evaluation: _Optional[_Union[Evaluation, _Mapping]] = ...) -> None: ...

class BestMoveRequest(_message.Message):
    __slots__ = ("position", "options", "strength", "slack", "seed")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    STRENGTH_FIELD_NUMBER: _ClassVar[int]
    SLACK_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    position: Position
    options: SearchOptions
    strength: int
    slack: int
    seed: int
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ..., strength: _Optional[int] = ..., slack: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class BestMoveResponse(_message.Message):
    __slots__ = ("move", "proven", "value", "next_position", "is_over", "secured")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    PROVEN_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    NEXT_POSITION_FIELD_NUMBER: _ClassVar[int]
    IS_OVER_FIELD_NUMBER: _ClassVar[int]
    SECURED_FIELD_NUMBER: _ClassVar[int]
    move: str
    proven: bool
    value: Value
    next_position: Position
    is_over: bool
    secured: int
    def __init__(self, move: _Optional[str] = ..., proven: bool = ..., value: _Optional[_Union[Value, _Mapping]] = ..., next_position: _Optional[_Union[Position, _Mapping]] = ..., is_over: bool = ..., secured: _Optional[int] = ...) -> None: ...

class AnalyzeRequest(_message.Message):
    __slots__ = ("position", "options")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    position: Position
    options: SearchOptions
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ...) -> None: ...

class AnalyzeResponse(_message.Message):
    __slots__ = ("evaluation", "moves")
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    evaluation: Evaluation
    moves: _containers.RepeatedCompositeFieldContainer[MoveValue]
    def __init__(self, evaluation: _Optional[_Union[Evaluation, _Mapping]] = ..., moves: _Optional[_Iterable[_Union[MoveValue, _Mapping]]] = ...) -> None: ...

class EvaluateManyRequest(_message.Message):
    __slots__ = ("id", "position", "options")
    ID_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    position: Position
    options: SearchOptions
    def __init__(self, id: _Optional[str] = ..., position: _Optional[_Union[Position, _Mapping]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ...) -> None: ...

class EvaluateManyResponse(_message.Message):
    __slots__ = ("id", "evaluation", "error")
    class Error(_message.Message):
        __slots__ = ("code", "message")
        CODE_FIELD_NUMBER: _ClassVar[int]
        MESSAGE_FIELD_NUMBER: _ClassVar[int]
        code: int
        message: str
        def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    id: str
    evaluation: Evaluation
    error: EvaluateManyResponse.Error
    def __init__(self, id: _Optional[str] = ..., evaluation: _Optional[_Union[Evaluation, _Mapping]] = ..., error: _Optional[_Union[EvaluateManyResponse.Error, _Mapping]] = ...) -> None: ...

class AnalyzeManyRequest(_message.Message):
    __slots__ = ("id", "position", "options")
    ID_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    position: Position
    options: SearchOptions
    def __init__(self, id: _Optional[str] = ..., position: _Optional[_Union[Position, _Mapping]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ...) -> None: ...

class AnalyzeManyResponse(_message.Message):
    __slots__ = ("id", "analysis", "error")
    ID_FIELD_NUMBER: _ClassVar[int]
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    id: str
    analysis: AnalyzeResponse
    error: EvaluateManyResponse.Error
    def __init__(self, id: _Optional[str] = ..., analysis: _Optional[_Union[AnalyzeResponse, _Mapping]] = ..., error: _Optional[_Union[EvaluateManyResponse.Error, _Mapping]] = ...) -> None: ...

class ReviewRequest(_message.Message):
    __slots__ = ("position", "options")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    position: Position
    options: SearchOptions
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ...) -> None: ...

class ReviewedMove(_message.Message):
    __slots__ = ("number", "position", "side", "move", "before", "after", "better_move", "cost_lower", "cost_upper", "cost", "cost_estimate")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    SIDE_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    BETTER_MOVE_FIELD_NUMBER: _ClassVar[int]
    COST_LOWER_FIELD_NUMBER: _ClassVar[int]
    COST_UPPER_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    COST_ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    number: int
    position: Position
    side: Side
    move: str
    before: Value
    after: Value
    better_move: str
    cost_lower: int
    cost_upper: int
    cost: int
    cost_estimate: float
    def __init__(self, number: _Optional[int] = ..., position: _Optional[_Union[Position, _Mapping]] = ..., side: _Optional[_Union[Side, str]] = ..., move: _Optional[str] = ..., before: _Optional[_Union[Value, _Mapping]] = ..., after: _Optional[_Union[Value, _Mapping]] = ..., better_move: _Optional[str] = ..., cost_lower: _Optional[int] = ..., cost_upper: _Optional[int] = ..., cost: _Optional[int] = ..., cost_estimate: _Optional[float] = ...) -> None: ...

class ReviewResponse(_message.Message):
    __slots__ = ("moves", "end", "losing_move", "losing_move_proven", "biggest_mistake", "positions_left")
    MOVES_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    LOSING_MOVE_FIELD_NUMBER: _ClassVar[int]
    LOSING_MOVE_PROVEN_FIELD_NUMBER: _ClassVar[int]
    BIGGEST_MISTAKE_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_LEFT_FIELD_NUMBER: _ClassVar[int]
    moves: _containers.RepeatedCompositeFieldContainer[ReviewedMove]
    end: Evaluation
    losing_move: int
    losing_move_proven: bool
    biggest_mistake: int
    positions_left: int
    def __init__(self, moves: _Optional[_Iterable[_Union[ReviewedMove, _Mapping]]] = ..., end: _Optional[_Union[Evaluation, _Mapping]] = ..., losing_move: _Optional[int] = ..., losing_move_proven: bool = ..., biggest_mistake: _Optional[int] = ..., positions_left: _Optional[int] = ...) -> None: ...

class ListMovesRequest(_message.Message):
    __slots__ = ("position", "record")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    position: Position
    record: str
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., record: _Optional[str] = ...) -> None: ...

class ListMovesResponse(_message.Message):
    __slots__ = ("position", "to_move", "is_over", "moves", "recorded", "black_points", "white_points", "komi")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TO_MOVE_FIELD_NUMBER: _ClassVar[int]
    IS_OVER_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    BLACK_POINTS_FIELD_NUMBER: _ClassVar[int]
    WHITE_POINTS_FIELD_NUMBER: _ClassVar[int]
    KOMI_FIELD_NUMBER: _ClassVar[int]
    position: Position
    to_move: Side
    is_over: bool
    moves: _containers.RepeatedScalarFieldContainer[str]
    recorded: _containers.RepeatedScalarFieldContainer[str]
    black_points: _containers.RepeatedScalarFieldContainer[str]
    white_points: _containers.RepeatedScalarFieldContainer[str]
    komi: float
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., to_move: _Optional[_Union[Side, str]] = ..., is_over: bool = ..., moves: _Optional[_Iterable[str]] = ..., recorded: _Optional[_Iterable[str]] = ..., black_points: _Optional[_Iterable[str]] = ..., white_points: _Optional[_Iterable[str]] = ..., komi: _Optional[float] = ...) -> None: ...

class Table(_message.Message):
    __slots__ = ("name", "start", "size", "plies", "strategy", "positions", "checksum", "made_by", "command", "costliest", "moves")
    NAME_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    PLIES_FIELD_NUMBER: _ClassVar[int]
    STRATEGY_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    CHECKSUM_FIELD_NUMBER: _ClassVar[int]
    MADE_BY_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    COSTLIEST_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    name: str
    start: Position
    size: str
    plies: int
    strategy: Side
    positions: int
    checksum: str
    made_by: str
    command: str
    costliest: int
    moves: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., start: _Optional[_Union[Position, _Mapping]] = ..., size: _Optional[str] = ..., plies: _Optional[int] = ..., strategy: _Optional[_Union[Side, str]] = ..., positions: _Optional[int] = ..., checksum: _Optional[str] = ..., made_by: _Optional[str] = ..., command: _Optional[str] = ..., costliest: _Optional[int] = ..., moves: _Optional[_Iterable[str]] = ...) -> None: ...

class ListTablesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListTablesResponse(_message.Message):
    __slots__ = ("tables",)
    TABLES_FIELD_NUMBER: _ClassVar[int]
    tables: _containers.RepeatedCompositeFieldContainer[Table]
    def __init__(self, tables: _Optional[_Iterable[_Union[Table, _Mapping]]] = ...) -> None: ...
