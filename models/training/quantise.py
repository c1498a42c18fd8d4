"""The encoder with its convolutions in 8-bit integers, which a CPU runs about twice as fast."""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from models.training.calibrate import QuantisedLayer, calibrate_encoder
from models.training.network import Btc, Encoder

SIGNED_ZERO_POINT = 128
# With fewer channels, convolutions don't dominate the run time and rounding costs more accuracy.
MIN_CHANNEL_COUNT = 32


class OnnxOperator(torch.autograd.Function):
    """An ONNX operator that PyTorch lacks. placeholder has the shape and dtype of its output."""

    @staticmethod
    def forward(ctx: Any, name: str, placeholder: Tensor, *inputs: Tensor) -> Tensor:
        return placeholder.clone()

    @staticmethod
    def symbolic(graph: Any, name: str, placeholder: Any, *inputs: Any) -> Any:
        return graph.op(name, *inputs).setType(placeholder.type())


def apply_operator(
    name: str, first_input: Tensor, column_count: int, dtype: torch.dtype, *other_inputs: Tensor
) -> Tensor:
    placeholder = torch.zeros(len(first_input), column_count, dtype=dtype)
    output: Tensor = OnnxOperator.apply(name, placeholder, first_input, *other_inputs)  # type: ignore[no-untyped-call]
    return output


def multiply_quantised(rows: Tensor, weights: Tensor, *scales_and_zero_point: Tensor) -> Tensor:
    """Uses an ONNX Runtime operator that dequantises the sums while they are in the CPU cache."""
    name = "com.microsoft::MatMulIntegerToFloat"
    return apply_operator(
        name, rows, weights.shape[1], torch.float32, weights, *scales_and_zero_point
    )


def create_uint8_scalar(value: int) -> Tensor:
    return torch.tensor(value, dtype=torch.uint8)


class IntegerConvolution(nn.Module):
    def __init__(self, layer: QuantisedLayer) -> None:
        super().__init__()
        self.step = torch.tensor(layer.max_input / 127)
        self.weights, self.steps = layer.weights, layer.scales

    def gather_quantised(self, features: Tensor, neighbours: Tensor) -> Tensor:
        channel_count = len(self.weights) // 9
        zero_point = create_uint8_scalar(SIGNED_ZERO_POINT)
        quantised = apply_operator(
            "QuantizeLinear", features, channel_count, torch.uint8, self.step, zero_point
        )
        return nn.functional.embedding(neighbours, quantised).flatten(1)

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        rows = self.gather_quantised(features, neighbours)
        zero_point = create_uint8_scalar(SIGNED_ZERO_POINT)
        return multiply_quantised(rows, self.weights, self.step, self.steps, zero_point)


class IntegerBlock(nn.Module):
    def __init__(self, expand: QuantisedLayer, project: QuantisedLayer) -> None:
        super().__init__()
        self.expand = IntegerConvolution(expand)
        self.step = torch.tensor(project.max_input / 255)
        self.weights, self.steps = project.weights, project.scales

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        expand, channel_count = self.expand, len(self.weights)
        input_quantisation = (expand.step, create_uint8_scalar(SIGNED_ZERO_POINT))
        weight_operands = (
            expand.weights,
            expand.steps,
            torch.zeros(channel_count, dtype=torch.int8),
        )
        # An output zero point of 0 clamps negative values, which implements the ReLU.
        output_quantisation = (self.step, create_uint8_scalar(0))
        rows = expand.gather_quantised(features, neighbours)
        operands = (*input_quantisation, *weight_operands, *output_quantisation)
        activations = apply_operator("QLinearMatMul", rows, channel_count, torch.uint8, *operands)
        return features + multiply_quantised(activations, self.weights, self.step, self.steps)


@torch.no_grad()
def create_int8_encoder(network: Btc) -> Encoder:
    """The returned encoder is only valid for ONNX export: its operators return placeholders."""
    encoder = deepcopy(network.encoder)
    layers = calibrate_encoder(encoder, network.config)
    encoder.blocks = nn.ModuleList(
        IntegerBlock(layers[f"blocks.{i}.expand.linear"], layers[f"blocks.{i}.project"])
        for i in range(len(encoder.blocks))
    )
    encoder.add_module("estimator", IntegerConvolution(layers["estimator.linear"]))
    return encoder
