"""Runs the stages in rounds. Each writes a file and is skipped if that exists, so a run resumes.

recipe.json              the plan and the options, which a resumed run must share
round-0/weights/         the networks that the run starts from; in a later round if it skips some
round-N/samples-K.npz    lines played with the weights of the round before
round-N/NETWORK.pt       the trained models
round-N/weights/         and their integers
round-N/validation.json
gate.json
"""

import json
import math
import shutil
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

import gate
import samples
import train
from export import export, export_blank
from model import Inputs
from plans import PLANS, Plan
from sample import sample
from smallboard.errors import OptionError
from smallboard.saving import writing
from validate import validate

LINES_PER_FILE = 200
VALIDATION_SHARE = 0.04
ROUNDS_REMEMBERED = 4
"""Older samples were labelled by weaker networks."""
EPOCHS_PER_ROUND = 2
"""Round N goes over its samples N times this often: later ones deserve more care."""
GATE_TRIALS = 60
GATE_BUDGET = 2_000_000


@dataclass(frozen=True)
class Run:
    name: str
    folder: Path
    seed: int
    scale: float
    """Multiplies the number of lines in each round, and the size of the gate."""
    say: Callable[[str], None]
    first: int = 1
    """The first round. If it is not 1, it samples with the networks in use."""

    @property
    def plan(self) -> Plan:
        return PLANS[self.name]

    def round(self, number: int) -> Path:
        return self.folder / f"round-{number}"

    def begin(self, installed: Path) -> None:
        recipe, path = {"plan": self.name, "seed": self.seed, "scale": self.scale}, "recipe.json"
        if self.first > 1:
            recipe["first"] = self.first
        (start := self.round(self.first - 1) / "weights").mkdir(parents=True, exist_ok=True)
        if not (self.folder / path).exists():
            _write_json(self.folder / path, recipe)
        if (begun := json.loads((self.folder / path).read_text("utf-8"))) != recipe:
            raise OptionError(f"{self.folder} holds another run, {begun}: name a new folder")
        for network in self.plan.networks:
            if self.first == 1:
                export_blank(start / f"{network}.bin")
            elif not (start / f"{network}.bin").exists():
                _copy(installed / f"{network}.bin", start)

    def sample(self, number: int, workers: Executor) -> None:
        lines = math.ceil(self.scale * self.plan.lines[number - 1])
        sizes = {f"samples-{i}.npz": LINES_PER_FILE for i in range(lines // LINES_PER_FILE)}
        sizes["samples-last.npz"] = lines % LINES_PER_FILE
        sizes["validation.npz"] = 2 + int(VALIDATION_SHARE * lines)
        weights = self.round(number - 1) / "weights"
        (self.round(number) / "weights").mkdir(parents=True, exist_ok=True)
        jobs = [
            workers.submit(sample, self.plan, weights, size, f"{self.seed} {number} {name}", path)
            for name, size in sizes.items()
            if size and not (path := self.round(number) / name).exists()
        ]
        for job in jobs:
            job.result()

    def learn(self, number: int) -> None:
        """Train, export and validate each of the plan's networks."""
        here, reports = self.round(number), {}
        if (here / "validation.json").exists():
            return
        for network in self.plan.networks:
            rounds = range(max(number - ROUNDS_REMEMBERED, number // 3) + 1, number + 1)
            files = [path for i in rounds for path in sorted(self.round(i).glob("samples-*.npz"))]
            inputs = Inputs.of(samples.load(files, network), self.plan.starts)
            if not (model := here / f"{network}.pt").exists():
                epochs = EPOCHS_PER_ROUND * number
                steps = math.ceil(epochs * len(inputs.cost) / train.batch_size() + 500 * self.scale)
                before = self.round(number - 1) / model.name if number > self.first else None
                train.train(inputs, before, steps, self.seed + number, model)
            export(train.load(model), inputs, here / "weights" / f"{network}.bin")
            reports[network] = {"samples": float(len(inputs.cost))}
        for network, report in reports.items():
            unseen = samples.load([here / "validation.npz"], network)
            pair = train.load(here / f"{network}.pt")
            report |= validate(self.plan, pair, here / "weights", unseen)
            self.say(f"round {number}, {network}: {json.dumps(report)}")
        _write_json(here / "validation.json", reports)

    def judge(self, number: int, installed: Path) -> gate.Verdict:
        trials = max(math.ceil(GATE_TRIALS * min(self.scale, 1)), gate.FEWEST_TRIALS)
        budget = math.ceil(GATE_BUDGET * min(self.scale, 1))
        verdict = gate.judge(self.plan, self.round(number) / "weights", installed, trials, budget)
        _write_json(self.folder / "gate.json", verdict._asdict())
        return verdict

    def install(self, number: int, installed: Path) -> None:
        for path in (self.round(number) / "weights").glob("*.bin"):
            _copy(path, installed)


def _copy(path: Path, folder: Path) -> None:
    with path.open("rb") as original, writing(folder / path.name) as file:
        shutil.copyfileobj(original, file)


def _write_json(path: Path, value: object) -> None:
    with writing(path) as file:
        file.write(json.dumps(value, indent=1).encode() + b"\n")
