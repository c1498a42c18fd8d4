"""Converts samples into the tensors of one training step, on the samples' device."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from models.training.config import Config
from models.training.points import compute_point_mask, extract_windows
from models.training.samples import CROP_SIDE, PADDING, SAMPLE_DTYPE

# The point count is rounded up to a multiple of this, since CPU kernels are compiled per shape.
POINT_COUNT_STEP = 1024


class Batch(NamedTuple):
    # [crops, side, side, window² * 3] in 0..1. Zero where mask is false, like the null point.
    windows: Tensor
    # [crops, side, side]: which pixels are points.
    mask: Tensor
    # For each crop, an index into CATEGORIES.
    categories: Tensor
    # The remaining fields describe the pixels to decode, at these indices of the flattened mask.
    indices: Tensor
    offsets: Tensor
    cell: Tensor
    targets: Tensor
    # 1 for a point, and 0 for a flat pixel that pads the batch.
    weights: Tensor


def get_field(rows: Tensor, name: str, dtype: torch.dtype) -> Tensor:
    assert SAMPLE_DTYPE.fields
    field_type, start = SAMPLE_DTYPE.fields[name][:2]
    field = rows[:, start : start + field_type.itemsize].contiguous().view(dtype)
    return field.reshape(len(rows), *field_type.shape)


def create_batch(rows: Tensor, config: Config, decoded_count: int | None = None) -> Batch:
    """Creates a batch from rows [samples, bytes].

    With decoded_count, every shape is fixed and a random subset of the points is decoded.
    If it is None, all points are decoded.
    """
    trim = config.window // 2 - PADDING
    padded = functional.pad(get_field(rows, "input", torch.uint8), (0, 0, trim, trim, trim, trim))
    mask = compute_point_mask(padded, config)
    flattened_mask = mask.flatten().float()
    if decoded_count is None:
        decoded_count = (int(flattened_mask.sum()) // POINT_COUNT_STEP + 1) * POINT_COUNT_STEP
    order = (flattened_mask + torch.rand_like(flattened_mask) / 2).argsort(descending=True)
    indices = order[:decoded_count].sort().values
    crop_indices = indices // CROP_SIDE**2
    y, x = indices // CROP_SIDE % CROP_SIDE, indices % CROP_SIDE
    offsets = get_field(rows, "offsets", torch.float32)
    targets = get_field(rows, "target", torch.uint8).reshape(-1, 2, 2, 3)[indices]
    return Batch(
        extract_windows(padded, config) * mask[..., None] / 255,
        mask,
        get_field(rows, "category", torch.int32).long(),
        indices,
        torch.stack([offsets[crop_indices, 0, y].T, offsets[crop_indices, 1, x].T]).contiguous(),
        get_field(rows, "cell", torch.float32)[crop_indices],
        targets.permute(3, 1, 2, 0).contiguous() / 255,
        flattened_mask[indices],
    )
