"""How many positions play can reach, and who wins them."""

import json

from compute import COUNTS
from scores import game_of
from wording import board_name

HEADS = [
    "rules",
    "held",
    "reachable",
    "Black wins",
    "draws",
    "White wins",
    "zugzwangs",
    "of those, after a pass",
]


def census_rows() -> list[list[str]]:
    rows = []
    for record in map(json.loads, COUNTS.read_text().splitlines()):
        by_score = {int(score): count for score, count in record["by_score"].items()}
        shares = (
            sum(count for score, count in by_score.items() if (score > 0) - (score < 0) == sign)
            / record["reachable"]
            for sign in (1, 0, -1)
        )
        zugzwangs = record["zugzwangs"], record["zugzwangs_after_a_pass"]
        rows.append(
            [
                board_name(game_of(record).position(record["size"])),
                f"{record['positions']:,}",
                f"{record['reachable']:,}",
                *(f"{share:.1%}" for share in shares),
                *("" if count is None else f"{count:,}" for count in zugzwangs),
            ]
        )
    return rows
