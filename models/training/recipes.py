"""A recipe converts a region of a corpus image into an input and its ground truth."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image
from PIL.Image import Resampling

from models.training.corpus import SourceImage
from models.training.degradations import (
    apply_jpeg,
    apply_random_codec,
    choose_weighted,
    resize_square,
)

# The relative number of samples for each source directory and recipe.
SAMPLING_WEIGHTS: dict[str, dict[str, float]] = {
    "interface": {"native": 27, "area": 3, "compressed": 5, "resized": 3, "stretched": 5},
    "hinted": {"native": 16, "compressed": 2.5, "resized": 1, "stretched": 2.5},
    "identifiers": {"native": 1, "compressed": 1.5, "resized": 1, "stretched": 5},
    "rules": {"native": 4},
    "standard": {"shrunk": 14, "resized": 3, "stretched": 2},
    "hidpi": {"shrunk": 4, "area": 3.5, "compressed": 4.5, "resized": 2, "stretched": 5},
}
# Every (source name, recipe) pair. A sample stores its category as an index into this list.
CATEGORIES = [
    (source_name, recipe) for source_name, recipes in SAMPLING_WEIGHTS.items() for recipe in recipes
]

# The preferred side of a region, in input pixels.
REGION_SIDE = 160
SHRUNK_RECIPE_FACTORS = {1.25: 4, 1.5: 9, 2: 42, 2.5: 4, 3: 13, 4: 28}
# No box filter: its output for a thin high-contrast rule equals that for a wide low-contrast one.
SHRUNK_RECIPE_FILTERS = {Resampling.BICUBIC: 70, Resampling.LANCZOS: 15, Resampling.BILINEAR: 15}
# A multiple of every key of SHRUNK_RECIPE_FACTORS.
SHRUNK_RECIPE_ALIGNMENT = 60


class Region(NamedTuple):
    """Two square images of the same area."""

    input: Image.Image
    ground_truth: Image.Image
    # Whether ground_truth is also valid at smaller scales. A screenshot's pixels are not.
    is_scalable: bool


def recolour_images(rng: Generator, images: list[Image.Image]) -> list[Image.Image]:
    """Applies one affine map to each channel, which commutes with antialiasing."""
    if rng.random() < 0.6:
        return images
    black_point, white_point = np.zeros(3), np.full(3, 255.0)
    if rng.random() < 0.6:
        black_point = (rng.uniform(0, 50) + rng.normal(0, 14, 3)).clip(0)
        white_point = 255 - (rng.uniform(0, 40) + rng.normal(0, 14, 3)).clip(0)
    if rng.random() < 0.5:
        black_point, white_point = white_point, black_point
    lookup_table = np.linspace(black_point, white_point, 256).T.round().astype(int).ravel().tolist()
    return [image.point(lookup_table) for image in images]


def choose_factors(rng: Generator, source: SourceImage, recipe: str) -> tuple[float, float]:
    """Returns ground-truth pixels per pixel of the encoded image, and per pixel of the input."""
    density = source.density
    factor: float = density
    if recipe == "shrunk":
        factor = choose_weighted(rng, SHRUNK_RECIPE_FACTORS)
    elif recipe == "area":
        factor = choose_weighted(rng, {2: 1, 4: 2} if source.native else {2: 4, 4: 1})
    elif recipe == "resized":
        factor_range = {1: (1.15, 2.1), 2: (1.3, 3.6)}.get(density, (density * 0.55, density * 1.7))
        factor = 2 if density == 1 and rng.random() < 0.4 else rng.uniform(*factor_range)
    elif recipe == "stretched":
        # A display-scaled application, or a video call shown larger than it was sent.
        if density == 1:
            factor, upscale_factor = rng.uniform(1.25, 1.9), rng.uniform(1.2, 1.9)
        else:
            if rng.random() < (0.55 if source.native else 0.85):
                factor *= rng.uniform(1.05, 1.7)
            upscale_factor = choose_weighted(
                rng, {1.25: 1, 1.5: 1.5, 2: 1.2, rng.uniform(1.1, 2.3): 5}
            )
        return factor, max(1, factor / upscale_factor)
    return factor, factor


def crop_square(rng: Generator, source: SourceImage, side: int, alignment: int) -> SourceImage:
    """Returns a random recoloured square whose origin is a multiple of alignment."""
    left, top = (
        int(rng.integers((length - side) // alignment + 1)) * alignment
        for length in source.ground_truth.size
    )
    box = np.array([left, top, left + side, top + side])
    images = [source.ground_truth.crop(tuple(box))]
    if source.native:
        images.append(source.native.crop(tuple(box // source.density)))
    ground_truth, *native = recolour_images(rng, images)
    return SourceImage(ground_truth, native[0] if native else None, source.density)


def create_region(rng: Generator, source: SourceImage, recipe: str, min_side: int) -> Region | None:
    """Returns None if source cannot supply an input of min_side pixels."""
    encoded_factor, input_factor = choose_factors(rng, source, recipe)
    alignment = {"shrunk": SHRUNK_RECIPE_ALIGNMENT, "area": 4}.get(
        recipe, source.density if source.native else 2
    )
    side = int(min(*source.ground_truth.size, REGION_SIDE * input_factor + alignment // 2))
    side -= side % alignment
    encoded_side, input_side = round(side / encoded_factor), round(side / input_factor)
    if input_side < min_side:
        return None
    square = crop_square(
        rng, source, side, source.density if source.native or recipe == "area" else 1
    )
    ground_truth, is_synthetic = square.ground_truth, square.native is not None

    if recipe == "area":
        return Region(ground_truth.reduce(int(input_factor)), ground_truth, is_synthetic)
    if recipe == "shrunk":
        downscale_filter = choose_weighted(rng, SHRUNK_RECIPE_FILTERS)
        return Region(ground_truth.resize((input_side,) * 2, downscale_filter), ground_truth, False)
    image = square.native or ground_truth.reduce(source.density)
    if recipe == "native":
        return Region(image, ground_truth, is_synthetic)

    if encoded_side != image.width:
        probability = 1 if encoded_side > image.width else 0.25 if is_synthetic else 0.6
        original = ground_truth if rng.random() < probability else image
        image = resize_square(rng, original, encoded_side)
    if recipe == "compressed" or rng.random() < 0.6:
        image = apply_random_codec(rng, image)
    if input_side != encoded_side:
        image = resize_square(rng, image, input_side)
        if rng.random() < 0.12:
            image = apply_jpeg(rng, image)
    return Region(image, ground_truth, is_synthetic)
