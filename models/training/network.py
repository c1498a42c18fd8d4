"""BTC (Pak, Lee and Jin, CVPR 2023) on the pixels of a screen that aren't flat.

Those pixels are called points, and are rows of a matrix. A 3x3 convolution gathers each point's
nine neighbours and multiplies, so its cost is proportional to the point count. Row 0 is the
null point, an all-zero window that represents every flat or missing neighbour. The encoder
has no biases, so the null point's features stay zero in every layer.
"""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.config import Config
from models.training.splines import evaluate_spline

# Prevents normalisation from amplifying the noise of a nearly flat window to full contrast.
CONTRAST_FLOOR = 8 / 255


class GatherNeighbours(torch.autograd.Function):
    """Indexing whose gradient is also a gather, since the neighbour relation is symmetric.

    Autograd's scatter-add is several times slower on a CPU.
    """

    @staticmethod
    def forward(ctx: Any, features: Tensor, neighbours: Tensor) -> Tensor:
        ctx.save_for_backward(neighbours)
        return functional.embedding(neighbours, features)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        (neighbours,) = ctx.saved_tensors
        reverse_indices = neighbours.flip(1) * 9 + torch.arange(9, device=neighbours.device)
        feature_gradient = functional.embedding_bag(
            reverse_indices, gradients[0].flatten(0, 1), mode="sum"
        )
        feature_gradient[0] = 0
        return feature_gradient, None


class SparseConvolution(nn.Module):
    def __init__(self, input_channel_count: int, output_channel_count: int) -> None:
        super().__init__()
        self.linear = nn.Linear(9 * input_channel_count, output_channel_count, bias=False)

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        gather_rows = (
            GatherNeighbours.apply
            if self.training
            else lambda rows, indices: functional.embedding(indices, rows)
        )
        output: Tensor = self.linear(gather_rows(features, neighbours).flatten(1))
        return output


class Block(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.expand = SparseConvolution(config.channels, config.expanded)
        self.project = nn.Linear(config.expanded, config.channels, bias=False)

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        residual: Tensor = self.project(self.expand(features, neighbours).relu())
        return features + residual


class Encoder(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        window_area = config.window**2
        self.centre = window_area // 2 * 3
        self.shape = nn.Linear(window_area * 3, config.channels, bias=False)
        self.tone = nn.Linear(5, config.channels, bias=False)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.blocks))
        self.estimator = SparseConvolution(config.channels, config.knots * (config.knots + 2))
        self.spread: Tensor
        self.register_buffer("spread", torch.eye(3).repeat(1, window_area), persistent=False)

    def normalise_windows(self, windows: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Splits windows into shape, tone, centre colour and contrast, using no weights.

        The shape is relative to that colour and contrast, so the features learned for one
        foreground and background generalise to other colours.
        """
        colour = windows[:, self.centre : self.centre + 3]
        with torch.autocast(windows.device.type, enabled=False):
            differences = windows - colour @ self.spread
        max_difference = differences.abs().amax(1, keepdim=True)
        contrast = max_difference + CONTRAST_FLOOR
        tone = torch.cat([colour, max_difference, max_difference / contrast], 1)
        return differences / contrast, tone, colour, contrast

    def forward(self, windows: Tensor, neighbours: Tensor) -> Tensor:
        """Encodes windows [points, side² * 3] in 0..1, with neighbours [points, 9] in raster order.

        Each output row contains the coefficients, the knots along y, the knots along x, the point's
        colour and its contrast.
        """
        shape, tone, colour, contrast = self.normalise_windows(windows)
        features = self.shape(shape) + self.tone(tone)
        for block in self.blocks:
            features = block(features, neighbours)
        return torch.cat([self.estimator(features, neighbours), colour, contrast], 1)


class Decoder(nn.Module):
    """Keeps points as the innermost axis, where element-wise operators run at full speed."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.knots = config.knots
        self.knot_origins = nn.Parameter(torch.linspace(-1, 1, config.knots).repeat(2))
        self.dilation = nn.Linear(1, config.knots)
        nn.init.constant_(self.dilation.weight, -0.3)
        nn.init.constant_(self.dilation.bias, 2)
        widths = [config.knots**2, *config.hidden]
        self.hidden = nn.ModuleList(
            nn.Linear(input_width, output_width, bias=False)
            for input_width, output_width in pairwise(widths)
        )
        self.output = nn.Linear(widths[-1], 3, bias=False)

    def forward(self, features: Tensor, offsets: Tensor, cell: Tensor) -> Tensor:
        """Returns colours [3, rows * columns * points] on a square grid inside each point.

        offsets [2, side, points] are the grid's y and x from the point's centre, and cell is an
        output pixel's size, for all points or for each. Both are in half pixels.
        """
        k = self.knots
        coefficients, knots, colour, contrast = torch.split(
            features.t().contiguous(), [k * k, 2 * k, 3, 1]
        )
        knots = (knots + self.knot_origins[:, None]).reshape(2, k, 1, -1)
        dilation = (self.dilation.weight * cell + self.dilation.bias[:, None])[:, None]
        basis_y, basis_x = torch.split(evaluate_spline((offsets[:, None] - knots) * dilation, 3), 1)
        # The layers have no biases, so scaling their input by contrast scales their output.
        rows = (coefficients * contrast).reshape(k, k, 1, -1) * basis_y.transpose(0, 1)
        x = (rows[:, :, :, None] * basis_x[:, :, None]).reshape(k * k, -1)
        for layer in self.hidden:
            x = (layer.get_parameter("weight") @ x).relu()
        # Broadcasts by adding zeros, since GPU execution providers run shape operators on the CPU.
        zeros_y, zeros_x = torch.split(offsets * 0, 1)
        base_colours = colour.reshape(3, 1, 1, -1) + (zeros_y.transpose(0, 1) + zeros_x)
        colours: Tensor = self.output.weight @ x + base_colours.reshape(3, -1)
        return colours


class Btc(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
