"""Extracts fixed-size samples from a corpus: an input crop, and four targets for each pixel."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from models.training.corpus import list_ground_truths, read_source_image
from models.training.degradations import choose_weighted
from models.training.images import Pixels
from models.training.recipes import CATEGORIES, SAMPLING_WEIGHTS, Region, create_region

CROP_SIDE = 64
# The radius of the largest window that the engine accepts, 9×9.
PADDING = 4
PADDED_SIDE = CROP_SIDE + 2 * PADDING
REGIONS_PER_IMAGE = 6
IMAGES_PER_LISTING = 300

SAMPLE_DTYPE = np.dtype(
    [
        ("input", np.uint8, (PADDED_SIDE, PADDED_SIDE, 3)),
        # Two output pixels along each axis of each input pixel.
        ("target", np.uint8, (CROP_SIDE, CROP_SIDE, 2, 2, 3)),
        # For each row, then for each column.
        ("offsets", np.float32, (2, CROP_SIDE, 2)),
        ("cell", np.float32),
        # An index into CATEGORIES.
        ("category", np.int32),
    ]
)

FloatArray = NDArray[np.float32]
Samples = NDArray[np.void]


def choose_scale(rng: Generator, max_scale: float) -> float:
    """Favours the scales that users request."""
    scales = [max_scale, 4, 2, 3, max_scale ** rng.random()]
    index = np.searchsorted([0.25, 0.45, 0.72, 0.79], rng.random())
    return min(max_scale, float(scales[index]))


def sample_axis(
    rng: Generator,
    pixel_range: range,
    scale: float,
    ground_truth_scale: float,
    ground_truth_length: int,
) -> tuple[FloatArray, FloatArray, slice]:
    """Selects two output pixels inside each input pixel along one axis.

    Returns their offsets [pixels, 2], and the weights [pixels * 2, span] that average a span of
    the ground truth over each.
    """
    pixel_indices = np.arange(pixel_range.start, pixel_range.stop + 1)
    bounds = np.ceil(pixel_indices * scale - 0.5)
    output_counts = np.diff(bounds)
    first_index = np.floor(rng.random(len(output_counts)) * output_counts)
    second_index = (
        first_index + 1 + np.floor(rng.random(len(output_counts)) * (output_counts - 1))
    ) % output_counts
    output_indices = bounds[:-1, None] + np.stack([first_index, second_index], 1)
    offsets = 2 * ((output_indices + 0.5) / scale - pixel_indices[:-1, None] - 0.5)
    output_pixel_size = ground_truth_scale / scale
    span = slice(
        int(bounds[0] * output_pixel_size),
        min(ground_truth_length, int(np.ceil(bounds[-1] * output_pixel_size))),
    )
    starts = (
        output_indices.reshape(-1, 1) * output_pixel_size - np.arange(span.start, span.stop)
    ).astype(np.float32)
    weights = np.maximum(
        np.minimum(starts + np.float32(output_pixel_size), 1) - np.maximum(starts, 0), 0
    )
    return offsets.astype(np.float32), weights / weights.sum(1, keepdims=True), span


def choose_crop_origins(rng: Generator, pixels: Pixels) -> list[tuple[int, int]]:
    """Favours crops with many edges, but accepts a few smooth ones, such as shadows and photos."""
    green = pixels[..., 1].astype(np.int16)
    edges = (np.abs(np.diff(green, axis=1))[1:] + np.abs(np.diff(green, axis=0))[:, 1:]) > 8
    max_count = min(4, max(1, len(pixels) ** 2 // 75**2))
    candidates = rng.integers(len(pixels) - PADDED_SIDE + 1, size=(3 * max_count, 2))
    return [
        (y, x)
        for y, x in candidates.tolist()
        if rng.random()
        < max(0.02, edges[y : y + PADDED_SIDE, x : x + PADDED_SIDE].mean() / 0.25 - 0.08)
    ][:max_count]


def extract_samples(rng: Generator, region: Region, category: int, max_scale: float) -> Samples:
    pixels, ground_truth = np.asarray(region.input), np.asarray(region.ground_truth)
    ground_truth_scale = len(ground_truth) / len(pixels)
    origins = choose_crop_origins(rng, pixels)
    samples = np.zeros(len(origins), SAMPLE_DTYPE)
    for sample, (top, left) in zip(samples, origins, strict=True):
        scale = ground_truth_scale
        if region.is_scalable:
            scale = choose_scale(rng, min(ground_truth_scale, max_scale))
        (dy, row_weights, rows), (dx, column_weights, columns) = (
            sample_axis(
                rng, range(start, start + CROP_SIDE), scale, ground_truth_scale, len(ground_truth)
            )
            for start in (top + PADDING, left + PADDING)
        )
        # PyTorch limits a loader process to one thread, whereas NumPy uses every core.
        crop = torch.from_numpy(ground_truth[rows, columns].astype(np.float32)).flatten(1)
        resampled_rows = (torch.from_numpy(row_weights) @ crop).reshape(len(row_weights), -1, 3)
        resampled = torch.tensordot(
            resampled_rows, torch.from_numpy(column_weights), ([1], [1])
        ).numpy()
        grids = (resampled + 0.5).astype(np.uint8).reshape(CROP_SIDE, 2, 3, CROP_SIDE, 2)
        sample["input"] = pixels[top : top + PADDED_SIDE, left : left + PADDED_SIDE]
        sample["target"] = grids.transpose(0, 3, 1, 4, 2)
        sample["offsets"], sample["cell"], sample["category"] = (dy, dx), 2 / scale, category
    return samples


def stream_samples(
    corpus_directory: Path, rng: Generator, max_scale: float, held_out: bool
) -> Iterator[np.void]:
    """Yields samples endlessly, in the proportions of SAMPLING_WEIGHTS.

    The corpus is listed again every IMAGES_PER_LISTING images, so it may grow during a run.
    """
    category_counts = np.zeros(len(CATEGORIES))
    while True:
        paths = {
            name: list_ground_truths(corpus_directory / name, held_out) for name in SAMPLING_WEIGHTS
        }
        target_weights = np.array(
            [SAMPLING_WEIGHTS[name][recipe] * bool(paths[name]) for name, recipe in CATEGORIES]
        )
        sample_count = 0
        for _ in range(IMAGES_PER_LISTING if target_weights.any() else 0):
            # Rejection rates differ by category, so under-represented categories are sampled first.
            target_counts = target_weights / target_weights.sum() * (category_counts.sum() + 50)
            deficits = target_counts - category_counts
            source_name = CATEGORIES[int(deficits.argmax())][0]
            source = read_source_image(paths[source_name][rng.integers(len(paths[source_name]))])
            weights = {
                category: max(0.0, deficits[category])
                for category, (name, _) in enumerate(CATEGORIES)
                if name == source_name
            }
            for _ in range(REGIONS_PER_IMAGE):
                category = choose_weighted(rng, weights)
                # Counting attempts keeps a category without usable images from starving the others.
                category_counts[category] += 0.05
                if region := create_region(rng, source, CATEGORIES[category][1], PADDED_SIDE):
                    samples = extract_samples(rng, region, category, max_scale)
                    category_counts[category] += len(samples)
                    sample_count += len(samples)
                    yield from samples
        if sample_count == 0:
            raise ValueError(
                f"{corpus_directory} has no {'held-out' if held_out else 'training'} image with "
                f"sides of at least {PADDED_SIDE} pixels: create a corpus with `npm run corpus`"
            )
