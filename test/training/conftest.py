import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def corpus_directory(tmp_path_factory):
    """A corpus of sparse noise whose ground truth is its nearest-neighbour upscale."""
    directory = tmp_path_factory.mktemp("corpus")
    rng = np.random.default_rng(0)
    pixels = rng.integers(0, 256, (96, 96, 3), np.uint8) * (rng.random((96, 96, 1)) < 0.1)
    (directory / "rules").mkdir()
    # The second of these names is held out.
    for name in ("0", "2"):
        for scale in (1, 4):
            image = Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1))
            image.save(directory / "rules" / f"{name}_x{scale}.png")
    return directory
