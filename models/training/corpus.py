"""Lists and reads the images of a corpus. docs/training.md describes its directories."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from models.training.images import read_image_on_white

# Ground-truth pixels per logical pixel, for the sources that contain real screenshots.
SCREENSHOT_DENSITIES = {"standard": 1, "hidpi": 2}
# One image in this many is held out, to choose between runs without using the evaluation suites.
HELD_OUT_PERIOD = 17


@dataclass(frozen=True)
class SourceImage:
    ground_truth: Image.Image
    # The same page rendered at ×1, or None for a real screenshot.
    native: Image.Image | None
    # Ground-truth pixels per logical pixel.
    density: int


def is_held_out(path: Path) -> bool:
    """Depends only on the file's stem, so the split is stable when the corpus grows."""
    return zlib.crc32(path.stem.encode()) % HELD_OUT_PERIOD == 0


def list_ground_truths(directory: Path, held_out: bool) -> list[Path]:
    return sorted(
        path
        for path in directory.glob("[!.]*")
        if path.suffix in (".png", ".webp")
        and not path.stem.endswith("_x1")
        and is_held_out(path) == held_out
    )


def read_source_image(path: Path) -> SourceImage:
    """Reads a screenshot, or the pair NAME_x1 and NAME_xS if path is NAME_xS."""
    ground_truth = read_image_on_white(path)
    if density := SCREENSHOT_DENSITIES.get(path.parent.name):
        return SourceImage(ground_truth, None, density)
    name, _, scale = path.stem.rpartition("_x")
    return SourceImage(ground_truth, read_image_on_white(path.with_stem(f"{name}_x1")), int(scale))
