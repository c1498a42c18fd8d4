"""RDN-BTC as published by Pak, Lee and Jin: a dense encoder and a four-pixel local ensemble."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from models.training.config import PaperConfig
from models.training.splines import evaluate_spline

MAX_SCALE = 4


def create_convolution(input_channel_count: int, output_channel_count: int) -> nn.Conv2d:
    return nn.Conv2d(input_channel_count, output_channel_count, 3, padding=1)


class DenseBlock(nn.Module):
    def __init__(self, config: PaperConfig) -> None:
        super().__init__()
        widths = [config.channels + i * config.growth for i in range(config.layers + 1)]
        self.layers = nn.ModuleList(
            create_convolution(width, config.growth) for width in widths[:-1]
        )
        self.fusion = nn.Conv2d(widths[-1], config.channels, 1)

    def forward(self, features: Tensor) -> Tensor:
        concatenated = features
        for layer in self.layers:
            concatenated = torch.cat([concatenated, layer(concatenated).relu()], 1)
        residual: Tensor = self.fusion(concatenated)
        return features + residual


class Encoder(nn.Module):
    """A residual dense network (Zhang et al., CVPR 2018), then the two estimators."""

    def __init__(self, config: PaperConfig) -> None:
        super().__init__()
        width = config.channels
        self.shallow = nn.ModuleList(
            [create_convolution(3, width), create_convolution(width, width)]
        )
        self.blocks = nn.ModuleList(DenseBlock(config) for _ in range(config.blocks))
        self.fusion = nn.Sequential(
            nn.Conv2d(config.blocks * width, width, 1), create_convolution(width, width)
        )
        self.coefficients = create_convolution(width, config.knots**2)
        self.knots = create_convolution(width, 2 * config.knots)

    def forward(self, image: Tensor) -> Tensor:
        """Maps image [batch, 3, height, width] in 0..1 to one row per pixel, in raster order.

        A row contains the coefficients, the knots (y0, x0, y1, x1…) and the pixel's colour.
        """
        shallow_features = self.shallow[0](2 * image - 1)
        stages = [self.shallow[1](shallow_features)]
        for block in self.blocks:
            stages.append(block(stages[-1]))
        features = shallow_features + self.fusion(torch.cat(stages[1:], 1))
        planes = torch.cat([self.coefficients(features), self.knots(features), image], 1)
        return planes.permute(0, 2, 3, 1).flatten(0, 2)


class Decoder(nn.Module):
    def __init__(self, config: PaperConfig) -> None:
        super().__init__()
        self.knots, self.order = config.knots, config.spline_order
        self.dilation = nn.Linear(1, config.knots, bias=False)
        widths = [config.knots**2, *config.hidden]
        self.hidden = nn.ModuleList(
            nn.Linear(input_width, output_width) for input_width, output_width in pairwise(widths)
        )
        self.output = nn.Linear(widths[-1], 3)

    def forward(self, features: Tensor, corners: Tensor, offsets: Tensor, cell: Tensor) -> Tensor:
        """Returns colours [queries, 3], each blended from its four nearest pixels.

        corners [queries, 4] are those pixels' row indices in features, in raster order and clamped
        to the image. offsets [queries, 4, 2] are the query's y and x relative to each, and cell is
        an output pixel's size, for all queries or for each. Both are in half pixels.
        """
        k = self.knots
        rows = nn.functional.embedding(corners, features)
        coefficients, knots, colour = torch.split(rows, [k * k, 2 * k, 3], 2)
        dilation = self.dilation(cell[:, None]).reshape(-1, 1, k, 1)
        basis = evaluate_spline(
            (offsets[:, :, None] - knots.reshape(-1, 4, k, 2)) * dilation, self.order
        )
        basis_y, basis_x = torch.split(basis, 1, 3)
        x = coefficients * (basis_y * basis_x.reshape(-1, 4, 1, k)).flatten(2)
        for layer in self.hidden:
            x = layer(x).relu()
        # A corner's weight is the area between the query and the opposite corner, which also makes
        # the skip connection bilinear. The output layer's range is -1..1.
        lengths = offsets.abs()[:, [3, 2, 1, 0]] + 1e-9
        areas = lengths[:, :, :1] * lengths[:, :, 1:]
        colours: Tensor = ((self.output(x) / 2 + colour) * areas).sum(1) / areas.sum(1)
        return colours


class RdnBtc(nn.Module):
    def __init__(self, config: PaperConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)

    def forward(self, image: Tensor, corners: Tensor, offsets: Tensor, cell: Tensor) -> Tensor:
        colours: Tensor = self.decoder(self.encoder(image), corners, offsets, cell)
        return colours
