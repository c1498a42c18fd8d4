"""A pure distortion loss: no term rewards detail that the input doesn't support."""

from typing import NamedTuple

import torch
from torch import Tensor

from models.training.batches import Batch

# The absolute error removes faint halos, which the squared error barely penalises.
ABSOLUTE_ERROR_WEIGHT = 0.2
# The absolute error applies only to these recipes. It favours the median of the possible ground
# truths, which is sharp even for an ambiguous input; the squared error favours their mean.
UNAMBIGUOUS_RECIPES = ("native", "area")


class CropErrors(NamedTuple):
    """Each field has one value for each crop."""

    rms: Tensor
    mean_absolute: Tensor
    point_count: Tensor


def compute_crop_errors(colours: Tensor, batch: Batch) -> CropErrors:
    # The engine clips its output to 0..1, so overshooting a target of 0 or 1 has no penalty.
    clipped = colours.clamp(0, 1)
    is_exact = (clipped - batch.targets).abs() < 1e-5
    errors = torch.where(is_exact, clipped, colours) - batch.targets
    point_errors = [errors.square().mean((0, 1, 2)), errors.abs().mean((0, 1, 2))]
    rows = torch.stack([*point_errors, torch.ones_like(batch.weights)]) * batch.weights
    pixel_rows = rows.new_zeros(3, batch.mask.numel()).index_copy(1, batch.indices, rows)
    squared_sums, absolute_sums, point_counts = pixel_rows.view(3, len(batch.mask), -1).sum(2)
    divisor = point_counts.clamp(min=1)
    return CropErrors((squared_sums / divisor + 1e-6).sqrt(), absolute_sums / divisor, point_counts)


def compute_loss(colours: Tensor, batch: Batch, category_weights: Tensor) -> Tensor:
    """category_weights [2, categories] scale each category's RMS and absolute error.

    Taking the square root per crop keeps high-error crops from dominating the loss.
    """
    rms, mean_absolute, point_count = compute_crop_errors(colours, batch)
    rms_weights, absolute_weights = category_weights[:, batch.categories] * point_count
    total = (rms * rms_weights + mean_absolute * absolute_weights).sum()
    return torch.div(total, rms_weights.sum().clamp(min=1))
