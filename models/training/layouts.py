"""Two ways to run a Btc network on a batch, with the same result.

The sparse layout computes only the points, as the product does, which suits a CPU. The dense layout
convolves whole crops and masks the result: its shapes are fixed, which suits a GPU.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from models.training.batches import Batch, create_batch
from models.training.network import Block, Btc, Encoder, SparseConvolution
from models.training.points import gather_points


class Layout(ABC):
    """The preprocessing of a batch, shared by all networks that train on it."""

    def __init__(self, batch: Batch, dtype: torch.dtype) -> None:
        self.batch, self.dtype = batch, dtype

    @abstractmethod
    def encode_points(self, encoder: Encoder) -> Tensor:
        """Returns the encoder's row for each of batch.indices."""

    def predict_colours(self, network: Btc) -> Tensor:
        """Returns colours in the shape of batch.targets."""
        batch, is_bfloat16 = self.batch, self.dtype != torch.float32
        # A CUDA graph cannot replay autocast's cache of weights.
        with torch.autocast(batch.cell.device.type, torch.bfloat16, is_bfloat16, False):
            features = self.encode_points(network.encoder)
            colours: Tensor = network.decoder(features, batch.offsets, batch.cell)
        return colours.reshape(batch.targets.shape)


class SparseLayout(Layout):
    """Requires a batch that decodes every point."""

    def __init__(self, batch: Batch, dtype: torch.dtype) -> None:
        super().__init__(batch, dtype)
        self.windows, self.neighbours = gather_points(batch.windows, batch.mask, batch.indices)

    def encode_points(self, encoder: Encoder) -> Tensor:
        features: Tensor = encoder(self.windows, self.neighbours)
        return features[1:]


def apply_dense_convolution(layer: SparseConvolution, features: Tensor) -> Tensor:
    weight = layer.linear.weight
    kernel = weight.view(len(weight), 3, 3, -1).permute(0, 3, 1, 2)
    return functional.conv2d(features.permute(0, 3, 1, 2), kernel, padding=1).permute(0, 2, 3, 1)


class DenseLayout(Layout):
    def __init__(self, batch: Batch, dtype: torch.dtype, encoder: Encoder) -> None:
        """encoder only normalises the windows, so any encoder with their window size works."""
        super().__init__(batch, dtype)
        shape, tone, colour, contrast = encoder.normalise_windows(batch.windows.flatten(0, 2))
        # For a 5×5 window, shape and tone total 80 columns: a multiple of 8, for tensor cores.
        self.inputs = torch.cat([shape, tone], 1).to(dtype).view(*batch.mask.shape, -1)
        self.mask = batch.mask[..., None].to(dtype)
        self.colour_and_contrast = torch.cat([colour, contrast], 1)[batch.indices]

    def encode_points(self, encoder: Encoder) -> Tensor:
        weight = torch.cat([encoder.shape.weight, encoder.tone.weight], 1)
        features = functional.linear(self.inputs, weight)
        for block in cast(Iterable[Block], encoder.blocks):
            residual = block.project(apply_dense_convolution(block.expand, features).relu())
            features = torch.addcmul(features, residual, self.mask)
        estimates = apply_dense_convolution(encoder.estimator, features).flatten(0, 2)
        decoded = estimates.index_select(0, self.batch.indices).float()
        return torch.cat([decoded, self.colour_and_contrast], 1)


def create_layout(
    rows: Tensor, network: Btc, dtype: torch.dtype, decoded_count: int | None = None
) -> Layout:
    """Selects the layout for the device of rows. Only DenseLayout uses decoded_count."""
    if rows.is_cuda:
        return DenseLayout(
            create_batch(rows, network.config, decoded_count), dtype, network.encoder
        )
    return SparseLayout(create_batch(rows, network.config), dtype)
