"""Writes PyTorch's output for a small image, which the product's engine is tested against.

The image has no long 1 px rule, since the engine upscales those without the network.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image

from models.training.images import Pixels, read_pixels
from models.training.network import Btc
from models.training.points import gather_image_points

INPUT_PATH = Path(__file__).with_name("reference-input.png")
SCALES = (2, 3.3, 10)


@torch.no_grad()
def upscale_image(network: Btc, image: Pixels, scale: float) -> Pixels:
    """Decodes each output pixel separately and without tiles, unlike the optimised engine."""
    config = network.config
    mask, windows, neighbours = gather_image_points(image, config)
    features = network.encoder(windows, neighbours)
    point_indices = np.zeros(image.shape[:2], np.int64)
    point_indices[mask.numpy()] = np.arange(1, len(windows))

    input_size = np.array(image.shape[:2])[:, None, None]
    output_size = np.floor(input_size * scale + 0.5).astype(int)
    centres = (np.indices(output_size.ravel().tolist()) + 0.5) * input_size / output_size
    y, x = centres.astype(int)
    is_point = point_indices[y, x] > 0
    max_offset = 1 - 1 / config.largest_scale if scale > config.largest_scale else 1
    offsets = (2 * (centres % 1) - 1).clip(-max_offset, max_offset)[:, None, is_point]
    cell = 2 / min(np.sqrt(np.prod(output_size / input_size)), config.largest_scale)
    colours = network.decoder(
        features[point_indices[y, x][is_point]],
        torch.from_numpy(offsets).float(),
        torch.tensor([cell]).float(),
    )
    output: Pixels = image[y, x]
    output[is_point] = (colours.T * 255).round().clamp(0, 255).numpy()
    return output


def write_reference(network: Btc, output_directory: Path) -> None:
    output_directory.mkdir(exist_ok=True)
    for scale in SCALES:
        output = upscale_image(network, read_pixels(INPUT_PATH), scale)
        Image.fromarray(output).save(output_directory / f"x{scale}.png", optimize=True)
