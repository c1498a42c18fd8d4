"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradient covariances.

Matrices of one shape are stacked, and all state is updated in place, for CUDA graph replay.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import cast

import torch
from torch import Tensor

# Adam's decay rates for the first and second moments. The covariances also use BETA2.
BETA1 = 0.95
BETA2 = 0.99
WEIGHT_DECAY = 0.01
# Bounds the update in a direction whose variance estimate is stale.
MAX_NORMALISED_STEP = 3


class MatrixGroup:
    def __init__(self, parameters: list[Tensor]) -> None:
        self.parameters = parameters
        self.shape = parameters[0].view(len(parameters[0]), -1).shape
        self.mean = parameters[0].new_zeros(len(parameters), *self.shape)
        self.variance = torch.zeros_like(self.mean)
        self.covariances = [self.mean.new_zeros(len(parameters), side, side) for side in self.shape]
        self.bases = [
            covariance + torch.eye(covariance.shape[1]).to(covariance)
            for covariance in self.covariances
        ]

    def initialise_bases(self) -> None:
        for covariance, basis in zip(self.covariances, self.bases, strict=True):
            basis.copy_(torch.linalg.eigh(covariance.double())[1].flip(2))
        self.mean.zero_()
        self.variance.zero_()

    def refresh_bases(self) -> None:
        """Runs one power iteration, and reorders the variances to match the sorted bases."""
        for axis, (covariance, basis) in enumerate(zip(self.covariances, self.bases, strict=True)):
            scale = covariance.diagonal(dim1=1, dim2=2).mean(1).clamp(min=1e-30)[:, None, None]
            product = ((covariance / scale).double() @ basis.double()).float() + 1e-7 * basis
            order = (basis * product).sum(1).argsort(descending=True)
            self.variance.copy_(self.variance.take_along_dim(order.unsqueeze(2 - axis), axis + 1))
            basis.copy_(torch.linalg.qr(product.take_along_dim(order[:, None], 2))[0])

    def apply_gradients(self, learning_rate: Tensor, bias_correction: Tensor) -> None:
        gradients = [cast(Tensor, parameter.grad).view(self.shape) for parameter in self.parameters]
        # A CUDA graph cannot raise an error, so non-finite gradients are replaced with zero.
        gradient = torch.stack(gradients).nan_to_num(0, 0, 0)
        self.covariances[0].baddbmm_(gradient, gradient.mT, beta=BETA2, alpha=1 - BETA2)
        self.covariances[1].baddbmm_(gradient.mT, gradient, beta=BETA2, alpha=1 - BETA2)
        left_basis, right_basis = self.bases
        self.mean.lerp_(gradient, 1 - BETA1)
        self.variance.lerp_((left_basis.mT @ gradient @ right_basis).square(), 1 - BETA2)
        rotated = (
            (left_basis.mT @ self.mean @ right_basis)
            / (self.variance.sqrt() + 1e-12)
            * bias_correction
        )
        direction = (
            left_basis @ rotated.clamp(-MAX_NORMALISED_STEP, MAX_NORMALISED_STEP) @ right_basis.mT
        )
        weights = torch.stack([parameter.view(self.shape) for parameter in self.parameters])
        stacked_updates = (direction + WEIGHT_DECAY * weights) * learning_rate
        updates = [
            update.view_as(parameter)
            for update, parameter in zip(stacked_updates, self.parameters, strict=True)
        ]
        torch._foreach_sub_(self.parameters, updates)


class Soap:
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        parameters_by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for parameter in parameters:
            parameters_by_shape[parameter.shape].append(parameter)
        self.groups = [
            MatrixGroup(group_parameters) for group_parameters in parameters_by_shape.values()
        ]
        self.step_count = self.groups[0].mean.new_zeros(())

    @torch.no_grad()
    def initialise_bases(self) -> None:
        """Call after steps with learning_rate 0 have accumulated the covariances."""
        self.step_count.zero_()
        for group in self.groups:
            group.initialise_bases()

    @torch.no_grad()
    def refresh_bases(self) -> None:
        for group in self.groups:
            group.refresh_bases()

    @torch.no_grad()
    def apply_gradients(self, learning_rate: Tensor) -> None:
        self.step_count += 1
        bias_correction = (1 - BETA2**self.step_count).sqrt() / (1 - BETA1**self.step_count)
        for group in self.groups:
            group.apply_gradients(learning_rate, bias_correction)
