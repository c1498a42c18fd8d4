"""The hyperparameters of a network. Field names are also TOML and checkpoint keys."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Config:
    # The side of the first layer's input window, in pixels.
    window: int
    # A pixel is flat, and skipped, if no channel's 8-bit range over its 3x3 pixels exceeds this.
    flat_range: int
    # Channel counts between the encoder's blocks, and inside each block.
    channels: int
    expanded: int
    blocks: int
    # The knot count along each axis. There are knots² coefficients.
    knots: int
    # Widths of the decoder's hidden layers.
    hidden: list[int]
    # The maximum scale in training. At larger scales, the decoder uses this scale's dilation.
    largest_scale: int


@dataclass(frozen=True)
class PaperConfig:
    # Channel counts between the encoder's blocks, and added by each layer of a block.
    channels: int
    growth: int
    blocks: int
    layers: int
    knots: int
    hidden: list[int]
    spline_order: int
    method: str = "rdn-btc"

    def __post_init__(self) -> None:
        if self.spline_order not in (2, 3, 4):
            raise ValueError(f"expected spline_order 2, 3 or 4, got {self.spline_order}")


def parse_config(fields: dict[str, Any]) -> Config | PaperConfig:
    return PaperConfig(**fields) if fields.get("method") == "rdn-btc" else Config(**fields)


def read_config(path: Path) -> Config | PaperConfig:
    return parse_config(tomllib.loads(path.read_text("utf-8-sig")))
