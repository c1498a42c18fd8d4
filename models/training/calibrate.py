"""Computes each layer's int8 weights and input range from its inputs on the calibration image."""

from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.training.config import Config
from models.training.images import read_pixels
from models.training.network import Encoder
from models.training.points import gather_image_points

CALIBRATION_IMAGE_PATH = Path(__file__).with_name("calibration.png")
INPUT_RANGE_QUANTILE = 0.99998
# Without VNNI, x86 adds two products in 16 bits, which 8-bit weights would overflow.
MAX_WEIGHT = 63
DAMPING = 0.01


class QuantisedLayer(NamedTuple):
    # weights is [inputs, outputs], and scales has the quantisation scale of each output.
    weights: Tensor
    scales: Tensor
    max_input: float


def quantise_weights(weights: Tensor, inputs: Tensor) -> Tensor:
    """GPTQ (Frantar et al., 2023): later rows compensate for each row's rounding error."""
    hessian = inputs.T @ inputs
    hessian += (DAMPING * hessian.diag().mean() + 1e-12) * torch.eye(len(hessian))
    cholesky_factor = torch.linalg.cholesky(torch.linalg.inv(hessian), upper=True)
    for i, row in enumerate(weights):
        rounded_row = row.round().clamp(-MAX_WEIGHT, MAX_WEIGHT)
        weights[i + 1 :] -= (
            cholesky_factor[i, i + 1 :, None] * (row - rounded_row) / cholesky_factor[i, i]
        )
        weights[i] = rounded_row
    return weights.to(torch.int8).contiguous()


@torch.no_grad()
def calibrate_encoder(encoder: Encoder, config: Config) -> dict[str, QuantisedLayer]:
    """Returns the layers by module name. Uses float64, for equal output on every machine."""
    layers: dict[str, QuantisedLayer] = {}

    def calibrate_layer(name: str, linear: nn.Linear, arguments: tuple[Tensor]) -> None:
        weight, (inputs,) = linear.weight.T, arguments
        scales = weight.abs().amax(0).clamp(min=1e-9) / MAX_WEIGHT
        magnitudes = inputs.abs().flatten()
        quantile = magnitudes.kthvalue(int(INPUT_RANGE_QUANTILE * len(magnitudes))).values
        max_input = float(f"{quantile:.2g}") or 1
        layers[name] = QuantisedLayer(
            quantise_weights(weight / scales, inputs), scales.float(), max_input
        )

    float64_encoder = deepcopy(encoder).double()
    input_layers = (float64_encoder.shape, float64_encoder.tone)
    for name, module in float64_encoder.named_modules():
        if isinstance(module, nn.Linear) and module not in input_layers:
            module.register_forward_pre_hook(partial(calibrate_layer, name))
    _, windows, neighbours = gather_image_points(read_pixels(CALIBRATION_IMAGE_PATH), config)
    float64_encoder(windows.double(), neighbours)
    return layers
