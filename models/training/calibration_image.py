"""Creates the calibration image for int8 quantisation from a corpus's synthetic pages.

python -m models.training.calibration_image --corpus corpus
"""

from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from models.training.arguments import create_parser
from models.training.calibrate import CALIBRATION_IMAGE_PATH
from models.training.corpus import SCREENSHOT_DENSITIES
from models.training.images import Pixels
from models.training.recipes import CATEGORIES
from models.training.samples import stream_samples

TILE_SIDE = 32
GRID_SIDE = 8
# Consecutive samples come from one page.
SAMPLE_STRIDE = 20


def create_calibration_image(corpus_directory: Path) -> Pixels:
    """Returns a grid of clean and degraded inputs, in the proportions of SAMPLING_WEIGHTS."""
    samples = stream_samples(corpus_directory, np.random.default_rng(0), 2, held_out=False)
    # The image is committed, so it must contain no third-party screenshot.
    synthetic_samples = (
        sample
        for sample in samples
        if CATEGORIES[sample["category"]][0] not in SCREENSHOT_DENSITIES
    )
    selected_samples = islice(synthetic_samples, 0, GRID_SIDE**2 * SAMPLE_STRIDE, SAMPLE_STRIDE)
    tiles = np.stack([sample["input"][:TILE_SIDE, :TILE_SIDE] for sample in selected_samples])
    grid = tiles.reshape(GRID_SIDE, GRID_SIDE, TILE_SIDE, TILE_SIDE, 3).swapaxes(1, 2)
    return grid.reshape(GRID_SIDE * TILE_SIDE, -1, 3)


if __name__ == "__main__":
    parser = create_parser(__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("corpus"))
    image = create_calibration_image(parser.parse_args().corpus)
    Image.fromarray(image).save(CALIBRATION_IMAGE_PATH)
