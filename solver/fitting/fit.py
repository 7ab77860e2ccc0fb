"""Fits a game's networks from scratch, and writes them into the engine's weights folder.

    python solver/fitting/fit.py wong small

Each round samples with the networks of the round before, so the samples come to resemble the
positions that the search meets. Wong 7x5 and Ganymede 6x5 are never sampled: they show whether the
networks help on boards they have not seen.
"""

import json
import random
from collections import defaultdict
from typing import NamedTuple

import click
import ease
import margins
import numpy as np
import training
from samples import Group
from tqdm import trange

from smallboard import Game, Ganymede, Wong, engine
from smallboard.engine import network
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable

LEAST_GROUPS = 800
ROUNDS = (0.15, 0.35, 1.0)
"""Each round's share of the plan's games and proofs."""


class Plan(NamedTuple):
    boards: list[tuple[Game, str]]
    games: int
    proofs: int
    first_guesses: dict[str, dict[int, float]]
    """Where each network starts: a weighted sum of a few features, by their place in the kernel."""


def _boards(game: Game, sizes: str) -> list[tuple[Game, str]]:
    return [(game, size) for size in sizes.split()]


WONG_GUESSES = {
    "wong-growing": {0: 0.1, 1: -0.1, 7: 1.0, 8: -1.0},
    "wong-placing": {7: 0.25, 8: -0.25, 23: 0.5, 24: -0.5},
}
GANYMEDE_GUESSES = {
    "ganymede": {0: -0.4, 1: -0.3, 2: 0.3, 3: 0.3, 4: 0.4, 5: 0.3, 6: -0.3, 7: -0.3}
}
OTHER_DROPS = [(Wong(drops=2), "5x5"), (Wong(drops=7), "5x5"), (Wong(drops=3), "6x6")]
OTHER_SLIDES = [(Ganymede("if-able"), "6x6"), (Ganymede("optional"), "6x6")]
PLANS = {
    ("wong", "small"): Plan(
        _boards(Wong(), "5x5 5x5 6x5 6x5 6x6 6x6 6x6 6x6 6x6 6x6 6x6 7x6 7x6 7x7") + OTHER_DROPS,
        games=2500, proofs=9000, first_guesses=WONG_GUESSES,
    ),
    ("wong", "large"): Plan(
        _boards(Wong(), "8x7 8x8 9x7 9x9 9x9 9x9"),
        games=500, proofs=400, first_guesses=WONG_GUESSES,
    ),
    ("ganymede", "small"): Plan(
        _boards(Ganymede(), "5x5 6x6 6x6 6x6 6x6 6x6 6x6 7x5 7x6") + OTHER_SLIDES,
        games=2000, proofs=7000, first_guesses=GANYMEDE_GUESSES,
    ),
    ("ganymede", "large"): Plan(
        [*_boards(Ganymede(), "8x7 8x8 8x8 8x8 8x8 9x9"), (Ganymede("optional"), "8x8")],
        games=250, proofs=300, first_guesses=GANYMEDE_GUESSES,
    ),
}  # fmt: skip


def first_guess(weights: dict[int, float]) -> training.Layers:
    """A linear function, as the difference of two hidden units."""
    first = np.zeros((network.FEATURE_COUNT + 1, network.HIDDEN_UNITS), np.float32)
    for feature, weight in weights.items():
        first[feature, :2] = weight, -weight
    bias, output = np.zeros((2, network.HIDDEN_UNITS), np.float32)
    output[:2] = 1, -1
    return training.rounded(first, bias, output, 0, seen=bias + 100)


def install(name: str, networks: dict[str, training.Layers]) -> None:
    (network.WEIGHTS / f"{name}.json").write_text(
        json.dumps(networks, separators=(",", ":")) + "\n"
    )
    network.packed_networks.cache_clear()


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(sorted({game for game, _ in PLANS})))
@click.argument("scale", type=click.Choice(["small", "large"]))
@click.option("--seed", default=1, show_default=True)
@click.option("--rounds", default=len(ROUNDS), help="0 leaves the unfitted first guesses in place.")
def main(game: str, scale: str, seed: int, rounds: int) -> None:
    plan = PLANS[game, scale]
    starts = [rules.position(size) for rules, size in plan.boards]
    rng, generator = random.Random(seed), np.random.default_rng(seed)
    networks = {
        f"{phase}-{scale}": dict.fromkeys(("margin", "ease"), first_guess(weights))
        for phase, weights in plan.first_guesses.items()
    }

    def refit(kind: str, groups: list[Group]) -> None:
        by_network = defaultdict(list)
        for group in groups:
            by_network[group.network].append(group)
        for name, its_groups in by_network.items():
            click.echo(f"{name} {kind}: {len(its_groups)} groups")
            if len(its_groups) >= LEAST_GROUPS:
                networks[name][kind] = training.fit(its_groups, generator)
        for name in networks:
            # Few proofs from the opening of a large board are cheap enough to learn from.
            if sum(group.network == name for group in proven) < LEAST_GROUPS:
                networks[name]["ease"] = networks[name]["margin"]
            install(name, networks[name])

    solved: list[Group] = []
    proven: list[Group] = []
    refit("margin", [])
    for share in ROUNDS[:rounds]:
        table, guessed = TranspositionTable(1 << 28), list[Group]()
        searches = [Search(engine.game_for(start), table) for start in starts]
        for _ in trange(round(share * plan.games), desc="games", disable=None):
            for group, exact in margins.sample_game(rng.choice(searches), rng):
                (solved if exact else guessed).append(group)
        refit("margin", solved + guessed)

        games = [engine.game_for(start) for start in starts]
        for _ in trange(round(share * plan.proofs), desc="proofs", disable=None):
            proven += ease.sample_proof(rng.choice(games), rng)
        refit("ease", proven)


if __name__ == "__main__":
    main()
