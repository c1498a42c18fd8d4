"""Classifies screenshots by pixel density, and saves the most detailed region of each sharp one.

python -m models.corpus.select_screenshots CORPUS_DIRECTORY SCREENSHOT_DIRECTORY...
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.training.images import read_image_on_white

MIN_SIDE = 200
MIN_HIDPI_SIDE = 300
# An edge is a horizontal luma difference greater than this, in 8-bit sample values.
EDGE_THRESHOLD = 24
MIN_EDGE_COUNT = 2500
# The ratio of the 90th percentiles of the luma differences over 1 and 3 pixels. Resizing lowers it.
MIN_SHARPNESS = 0.68
# The median distance in pixels between two edges of the same sign: about one glyph stem's period.
MIN_HIDPI_PERIOD = 9
MAX_REGION_SIZES = {"standard": (720, 560), "hidpi": (1200, 800)}
REGION_STRIDE = 48


def find_detailed_region(
    edges: NDArray[np.bool_], max_size: tuple[int, int]
) -> tuple[int, int, int, int]:
    """Returns the box of at most max_size that contains the most edges."""
    height, width = min(edges.shape[0], max_size[1]), min(edges.shape[1], max_size[0])
    _, x, y = max(
        (np.count_nonzero(edges[y : y + height, x : x + width]), x, y)
        for y in range(0, edges.shape[0] - height + 1, REGION_STRIDE)
        for x in range(0, edges.shape[1] - width + 1, REGION_STRIDE)
    )
    return x, y, x + width, y + height


def select_region(image: Image.Image) -> tuple[str, Image.Image] | None:
    """Returns the source name and the region, or None if image is small, empty or blurred."""
    luma = np.asarray(image.convert("L"), np.int16)
    differences, wide_differences = np.diff(luma, axis=1), np.abs(luma[:, 3:] - luma[:, :-3])
    edges = np.abs(differences) > EDGE_THRESHOLD
    if min(image.size) < MIN_SIDE or np.count_nonzero(edges) < MIN_EDGE_COUNT:
        return None
    wide_edge_height = np.percentile(wide_differences[wide_differences > EDGE_THRESHOLD], 90)
    if np.percentile(np.abs(differences[edges]), 90) < MIN_SHARPNESS * wide_edge_height:
        return None

    signs = np.sign(differences[edges])
    sign_changes = np.flatnonzero(edges)[1:][signs[1:] != signs[:-1]]
    period = np.median(sign_changes[2:] - sign_changes[:-2])
    is_hidpi = period >= MIN_HIDPI_PERIOD and min(image.size) >= MIN_HIDPI_SIDE
    source_name = "hidpi" if is_hidpi else "standard"
    return source_name, image.crop(find_detailed_region(edges, MAX_REGION_SIZES[source_name]))


def select_screenshots(input_directory: Path, corpus_directory: Path) -> None:
    """Names each region by its content hash, so that duplicates cannot leak across the split."""
    for path in sorted(input_directory.rglob("[!.]*.[pP][nN][gG]")):
        try:
            image = read_image_on_white(path)
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
            print(f"skipped {path}: {error}", file=sys.stderr)
            continue
        if selection := select_region(image):
            source_name, region = selection
            content_hash = hashlib.sha256(region.tobytes()).hexdigest()[:16]
            (corpus_directory / source_name).mkdir(parents=True, exist_ok=True)
            region.save(
                corpus_directory / source_name / f"{content_hash}.webp", lossless=True, method=1
            )


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        select_screenshots(Path(argument), Path(sys.argv[1]))
