"""Finds the points of images. electron/engine/points.ts does the same for the product."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.training.config import Config
from models.training.images import Pixels


def compute_point_mask(padded: Tensor, config: Config) -> Tensor:
    """Returns the non-flat mask of 8-bit images [count, height, width, 3] padded by window // 2."""
    trim = config.window // 2 - 1
    planes = functional.pad(padded.permute(0, 3, 1, 2).float(), (-trim,) * 4)
    ranges = functional.max_pool2d(planes, 3, 1) + functional.max_pool2d(-planes, 3, 1)
    return ranges.amax(1) > config.flat_range


def extract_windows(padded: Tensor, config: Config) -> Tensor:
    """Returns every pixel's window: [images, height, width, window² * 3]."""
    windows = padded.unfold(1, config.window, 1).unfold(2, config.window, 1)
    return windows.permute(0, 1, 2, 4, 5, 3).flatten(3)


def gather_points(windows: Tensor, mask: Tensor, indices: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the encoder's windows and neighbours: the null point, then the pixels at indices.

    indices address the flattened mask and include every point. A flat pixel among them has no
    neighbours, and is no point's neighbour.
    """
    row_indices = torch.zeros(mask.numel(), dtype=torch.long, device=mask.device)
    row_indices[indices] = torch.arange(1, len(indices) + 1, device=mask.device)
    padded_indices = functional.pad(row_indices.view_as(mask) * mask, (1, 1, 1, 1))
    neighbours = padded_indices.unfold(1, 3, 1).unfold(2, 3, 1).flatten(3) * mask[..., None]
    gathered_windows, gathered_neighbours = (
        functional.pad(rows.flatten(0, 2)[indices], (0, 0, 1, 0)) for rows in (windows, neighbours)
    )
    return gathered_windows, gathered_neighbours


def gather_image_points(image: Pixels, config: Config) -> tuple[Tensor, Tensor, Tensor]:
    """Returns a whole image's point mask, and the encoder's windows and neighbours for it."""
    margin = config.window // 2
    padded = torch.from_numpy(np.pad(image, ((margin, margin), (margin, margin), (0, 0)), "edge"))
    mask = compute_point_mask(padded[None], config)
    indices = mask.flatten().nonzero()[:, 0]
    windows, neighbours = gather_points(extract_windows(padded[None], config), mask, indices)
    return mask[0], windows / 255, neighbours
