"""What the process counts for Prometheus. docs/reference/server.md lists these too."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

# From a look-up to the longest search that is allowed by default.
_SECONDS = (0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 25, 60)

CALLS = Counter("smallboard_calls", "Calls that have ended.", ["method", "status"])
CALL_SECONDS = Histogram(
    "smallboard_call_seconds", "How long calls took.", ["method"], buckets=_SECONDS
)
RUNNING = Gauge("smallboard_searches_running", "Searches that are running.")
WAITING = Gauge("smallboard_searches_waiting", "Searches that are waiting their turn.")
STREAMS = Gauge("smallboard_streams_open", "Streams that are open.")
REFUSALS = Counter("smallboard_refusals", "Requests refused as the server was too busy.")
TIMEOUTS = Counter("smallboard_timeouts", "Answers that a time limit cut short.")
NODES = Counter("smallboard_nodes", "Positions searched.")

_ANSWERS = Counter("smallboard_answers", "Answers, by where they came from.", ["source"])
ANSWERS = {source: _ANSWERS.labels(source) for source in ("recent", "table", "search")}
