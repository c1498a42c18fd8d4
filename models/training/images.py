"""Reads image files as 8-bit RGB."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]


def read_image_on_white(path: Path) -> Image.Image:
    with Image.open(path) as image:
        if not image.has_transparency_data:
            return image.convert("RGB")
        background = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(background, image.convert("RGBA")).convert("RGB")


def read_pixels(path: Path) -> Pixels:
    return np.array(read_image_on_white(path))
