"""Reads and writes checkpoints: a network's config, its weights and its training point count."""

import os
from dataclasses import asdict
from pathlib import Path

import torch

from models.training.config import Config, PaperConfig, parse_config
from models.training.network import Btc
from models.training.paper.network import RdnBtc

FORMAT_VERSION = 1


Network = Btc | RdnBtc


def create_network(config: Config | PaperConfig) -> Network:
    return Btc(config) if isinstance(config, Config) else RdnBtc(config)


def save_checkpoint(path: Path, network: Network, points_seen: int) -> None:
    """Replaces path atomically, so that a killed run leaves the previous checkpoint intact."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_suffix(".partial")
    checkpoint = {
        "version": FORMAT_VERSION,
        "config": asdict(network.config),
        "weights": {name: tensor.cpu() for name, tensor in network.state_dict().items()},
        "points_seen": points_seen,
    }
    torch.save(checkpoint, temporary_path)
    os.replace(temporary_path, path)


def load_checkpoint(path: Path) -> tuple[Network, int]:
    checkpoint = torch.load(path, weights_only=True)
    if checkpoint["version"] != FORMAT_VERSION:
        raise SystemExit(
            f"expected checkpoint version {FORMAT_VERSION} in {path}, got {checkpoint['version']}"
        )
    network = create_network(parse_config(checkpoint["config"]))
    network.load_state_dict(checkpoint["weights"])
    return network, checkpoint["points_seen"]
