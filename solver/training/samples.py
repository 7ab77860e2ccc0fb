"""The samples and their files. A sample is a group of sibling moves, each with its labels."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from smallboard.engine.networks.network import CONSTANTS
from smallboard.proof.graph import Node
from smallboard.saving import writing

GROUP = 6

SAMPLE = np.dtype(
    [
        ("board", "u1"),  # its place in the plan's starts
        ("stones", "u1", (2, 11)),  # the mover's and the other's, as little-endian bitboards
        ("size", "u1"),  # how many of the group's places hold a move
        ("codes", "u4", GROUP),
        ("counts", "i2", (GROUP, CONSTANTS["features"])),
        ("lead", "i2"),  # the points that the counts leave out
        ("target", "i2"),
        ("margin", "f4", GROUP),
        ("cost", "f4", GROUP),  # the binary logarithm of the work to reach the target; or NaN
        ("chance", "f4", GROUP),  # that the move reaches it
    ]
)

Samples = NDArray[np.void]


def stones_of(node: Node) -> list[list[int]]:
    return [list(stones.to_bytes(11, "little")) for stones in node[:2]]


def node_of(sample: np.void) -> Node:
    mover, other = (int.from_bytes(stones.tobytes(), "little") for stones in sample["stones"])
    return mover, other, 0


def save(path: Path, by_network: dict[str, Samples]) -> None:
    with writing(path) as file:
        np.savez_compressed(file, allow_pickle=False, **by_network)


def load(paths: Iterable[Path], network: str) -> Samples:
    parts = [np.empty(0, SAMPLE)]
    for path in paths:
        with np.load(path) as file:
            parts.append(file[network])
    return np.concatenate(parts)
