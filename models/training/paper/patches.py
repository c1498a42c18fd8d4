"""The paper's training data: screenshot patches with bicubic downscaling by ×1 to ×4."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from models.training.images import read_image_on_white
from models.training.paper.network import MAX_SCALE

PATCH_SIDE = 48
QUERY_COUNT = PATCH_SIDE * PATCH_SIDE
IMAGE_EXTENSIONS = {".png", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff"}


class PatchBatch(NamedTuple):
    image: Tensor
    corners: Tensor
    offsets: Tensor
    cell: Tensor
    targets: Tensor


def find_screenshots(directory: Path) -> list[Path]:
    def has_min_size(path: Path) -> bool:
        with Image.open(path) as image:
            return min(image.size) >= PATCH_SIDE * MAX_SCALE

    paths = sorted(
        path for path in directory.rglob("[!.]*") if path.suffix.lower() in IMAGE_EXTENSIONS
    )
    usable_paths = [path for path in paths if has_min_size(path)]
    if not usable_paths:
        raise SystemExit(
            f"{directory} has no image with a width and height of at least "
            f"{PATCH_SIDE * MAX_SCALE} pixels"
        )
    return usable_paths


def compute_corners_and_offsets(
    positions: NDArray[np.float64], image_size: tuple[int, int]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Returns the decoder's inputs for positions [queries, 2], given as y and x in input pixels."""
    corner_steps = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    top_left = np.floor(positions - 0.5 + 1e-9).astype(np.int64)
    pixels = (top_left[:, None] + corner_steps).clip(0, np.array(image_size) - 1)
    offsets = 2 * (positions[:, None] - pixels - 0.5)
    return pixels[..., 0] * image_size[1] + pixels[..., 1], offsets.astype(np.float32)


class PatchStream(IterableDataset[PatchBatch]):
    def __init__(self, screenshot_paths: list[Path], patch_count: int, seed: int) -> None:
        self.screenshot_paths, self.patch_count, self.seed = screenshot_paths, patch_count, seed

    def __iter__(self) -> Iterator[PatchBatch]:
        worker = get_worker_info()
        rng = np.random.default_rng([self.seed, worker.id if worker else 0])
        while True:
            patches = [self.sample_patch(rng, index) for index in range(self.patch_count)]
            yield PatchBatch(*(torch.cat(field) for field in zip(*patches, strict=True)))

    def sample_patch(self, rng: np.random.Generator, index: int) -> PatchBatch:
        crop_side = round(PATCH_SIDE * rng.uniform(1, MAX_SCALE))
        screenshot = read_image_on_white(
            self.screenshot_paths[rng.integers(len(self.screenshot_paths))]
        )
        left, top = (int(rng.integers(length - crop_side + 1)) for length in screenshot.size)
        ground_truth = screenshot.crop((left, top, left + crop_side, top + crop_side))
        for transposition in ("FLIP_LEFT_RIGHT", "FLIP_TOP_BOTTOM", "TRANSPOSE"):
            if rng.random() < 0.5:
                ground_truth = ground_truth.transpose(Image.Transpose[transposition])
        low_resolution = np.array(
            ground_truth.resize((PATCH_SIDE, PATCH_SIDE), Image.Resampling.BICUBIC)
        )
        y, x = np.divmod(rng.choice(crop_side * crop_side, QUERY_COUNT, replace=False), crop_side)
        corners, offsets = compute_corners_and_offsets(
            (np.stack([y, x], 1) + 0.5) * PATCH_SIDE / crop_side, (PATCH_SIDE, PATCH_SIDE)
        )
        return PatchBatch(
            torch.from_numpy(low_resolution).permute(2, 0, 1)[None] / 255,
            torch.from_numpy(corners + index * PATCH_SIDE * PATCH_SIDE),
            torch.from_numpy(offsets),
            torch.full((QUERY_COUNT,), 2 * PATCH_SIDE / crop_side),
            torch.from_numpy(np.array(ground_truth)[y, x]) / 255,
        )
