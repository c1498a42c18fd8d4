"""Reads the jobs of a training run: each network, its initial weights and its settings."""

import argparse
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from models.training.checkpoint import Network, create_network, load_checkpoint
from models.training.config import read_config
from models.training.recipes import CATEGORIES


@dataclass(frozen=True)
class TrainingJob:
    network: Network
    # The training point count before this run.
    points_seen: int
    output_path: Path
    # The peak learning rate. None selects the default of the network's method.
    learning_rate: float | None
    # Maps a source name or a recipe name to a factor for its samples' loss.
    loss_weights: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        valid_keys = sorted({name for category in CATEGORIES for name in category})
        if unknown_keys := self.loss_weights.keys() - valid_keys:
            raise ValueError(
                f"expected loss_weights keys among {valid_keys}, got {sorted(unknown_keys)}"
            )


def load_initial_network(path: Path) -> tuple[Network, int]:
    """Returns the network and points_seen of a checkpoint, or a new network for a TOML config."""
    if path.suffix == ".toml":
        return create_network(read_config(path)), 0
    return load_checkpoint(path)


def read_jobs(args: argparse.Namespace) -> list[TrainingJob]:
    """args.start is a config, a checkpoint, or a plan with a `networks` table."""
    start_path: Path = args.start
    plan = tomllib.loads(start_path.read_text("utf-8-sig")) if start_path.suffix == ".toml" else {}
    if "networks" not in plan:
        return [TrainingJob(*load_initial_network(start_path), args.output, args.rate)]
    return [
        TrainingJob(
            *load_initial_network(start_path.parent / entry["start"]),
            args.output / f"{name}.pt",
            args.rate or entry.get("rate"),
            entry.get("loss_weights", {}),
        )
        for name, entry in plan["networks"].items()
    ]
