"""The first stage: plays lines with a set of networks, and writes their labelled moves."""

import random
from pathlib import Path

import numpy as np

import lines
import samples
from labels import Labeller
from plans import Plan
from smallboard import engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable


def sample(plan: Plan, weights: Path, how_many: int, seed: str, output: Path) -> None:
    """The same weights and seed give the same file."""
    rng, table = random.Random(seed), TranspositionTable(1 << 26)
    searches = [Search(engine.game_for(start, weights), table) for start in plan.starts]
    found: dict[str, list[np.void]] = {network: [] for network in plan.networks}
    for _ in range(how_many):
        board = plan.starts.index(rng.choice(plan.boards))
        search = searches[board]
        is_a_game = rng.random() < (0.05 if plan.is_for_proofs else 0.96)
        turns = lines.game(search, rng) if is_a_game else lines.line_of_a_proof(search, rng)
        share = 1 if plan.is_for_proofs or not is_a_game else 0.015
        for network, labelled in Labeller(search, board, share, plan.hindsight, rng).label(turns):
            found[network].append(labelled)
    samples.save(output, {name: np.array(rows, samples.SAMPLE) for name, rows in found.items()})
