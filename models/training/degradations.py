"""Resizing and lossy codecs, as chat apps, video calls and display scaling apply them."""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from PIL import Image
from PIL.Image import Resampling

T = TypeVar("T")

DOWNSCALE_FILTERS = {
    Resampling.BICUBIC: 35,
    Resampling.BILINEAR: 20,
    Resampling.LANCZOS: 20,
    Resampling.BOX: 15,
    Resampling.HAMMING: 10,
}
UPSCALE_FILTERS = {Resampling.BILINEAR: 55, Resampling.BICUBIC: 35, Resampling.LANCZOS: 10}
CHROMA_UPSCALE_FILTERS = {Resampling.NEAREST: 35, Resampling.BILINEAR: 40, Resampling.BICUBIC: 25}
# The luma weights of red and blue in BT.601 and BT.709.
LUMA_WEIGHTS = {(0.299, 0.114): 1, (0.2126, 0.0722): 1}
YUV_OFFSET = np.array([16, 128, 128], np.float32)
# x264 is installed beside the interpreter, whose environment need not be activated.
EXECUTABLE_SEARCH_PATH = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])


def choose_weighted(rng: Generator, weights: Mapping[T, float]) -> T:
    cumulative_weights = np.cumsum(list(weights.values()))
    index = np.searchsorted(cumulative_weights, rng.random() * cumulative_weights[-1])
    return list(weights)[int(index)]


def resize_square(rng: Generator, image: Image.Image, side: int) -> Image.Image:
    filters = UPSCALE_FILTERS if side > image.width else DOWNSCALE_FILTERS
    return image.resize((side, side), choose_weighted(rng, filters))


def apply_pillow_codec(image: Image.Image, codec: str, **options: int) -> Image.Image:
    buffer = io.BytesIO()
    image.save(buffer, codec, **options)
    return Image.open(buffer).convert("RGB")


def apply_jpeg(rng: Generator, image: Image.Image) -> Image.Image:
    quality = int(rng.triangular(35, 80, 97))
    # Pillow's 2 is 4:2:0, and 0 is 4:4:4.
    subsampling = choose_weighted(rng, {2: 75, 0: 25})
    return apply_pillow_codec(image, "JPEG", quality=quality, subsampling=subsampling)


def apply_webp(rng: Generator, image: Image.Image) -> Image.Image:
    return apply_pillow_codec(image, "WEBP", quality=int(rng.triangular(20, 75, 96)), method=1)


def apply_palette(rng: Generator, image: Image.Image) -> Image.Image:
    palette = image.quantize(int(rng.integers(24, 200)), Image.Quantize.FASTOCTREE)
    is_dithered = rng.random() < 0.3
    return (image.quantize(palette=palette) if is_dithered else palette).convert("RGB")


def run_x264(rng: Generator, frame: bytes, side: int) -> bytes:
    """Returns x264's reconstruction of one square 4:2:0 intra frame."""
    preset = choose_weighted(rng, {"veryfast": 70, "ultrafast": 12, "medium": 18})
    quantiser = int(rng.triangular(16, 29, 42))
    command = (
        f"x264 --quiet --no-progress --threads 1 --demuxer raw --input-res {side}x{side} "
        f"--preset {preset} --qp {quantiser} --ipratio 1 -o {os.devnull} - --dump-yuv"
    )
    with tempfile.NamedTemporaryFile() as decoded_file:
        subprocess.run(
            [*command.split(), decoded_file.name],
            input=frame,
            env=os.environ | {"PATH": EXECUTABLE_SEARCH_PATH},
            stderr=subprocess.DEVNULL,
            check=True,
        )
        return decoded_file.read()


def apply_h264(rng: Generator, image: Image.Image) -> Image.Image:
    """Converts a square image to limited-range 4:2:0, encodes it, and converts it back."""
    side = image.width + image.width % 2
    padding = ((0, side - image.width), (0, side - image.width), (0, 0))
    rgb = np.pad(np.asarray(image), padding, mode="edge").astype(np.float32)
    red_weight, blue_weight = choose_weighted(rng, LUMA_WEIGHTS)
    luma = np.array([red_weight, 1 - red_weight - blue_weight, blue_weight])
    chroma = [
        (np.eye(3)[2] - luma) / (2 - 2 * blue_weight),
        (np.eye(3)[0] - luma) / (2 - 2 * red_weight),
    ]
    matrix = (np.stack([luma * 219, *(row * 224 for row in chroma)]) / 255).astype(np.float32)
    yuv = (rgb @ matrix.T + YUV_OFFSET + 0.5).astype(np.uint8)
    planes = list(Image.fromarray(yuv).split())
    chroma_filter = choose_weighted(rng, {Resampling.BOX: 1, Resampling.BICUBIC: 1})
    planes[1:] = [plane.resize((side // 2, side // 2), chroma_filter) for plane in planes[1:]]

    frame = run_x264(rng, b"".join(plane.tobytes() for plane in planes), side)

    decoded = np.frombuffer(frame, np.uint8)
    chroma_filter = choose_weighted(rng, CHROMA_UPSCALE_FILTERS)
    channels = [decoded[: side * side].reshape(side, side)] + [
        np.asarray(Image.fromarray(plane).resize((side, side), chroma_filter))
        for plane in decoded[side * side :].reshape(2, side // 2, side // 2)
    ]
    output = (np.stack(channels, -1) - YUV_OFFSET) @ np.linalg.inv(matrix).T
    return Image.fromarray((output + 0.5).clip(0, 255).astype(np.uint8)).crop((0, 0, *image.size))


Codec = Callable[[Generator, Image.Image], Image.Image]
CODECS: dict[Codec, int] = {apply_jpeg: 42, apply_h264: 36, apply_webp: 17, apply_palette: 5}


def apply_random_codec(rng: Generator, image: Image.Image) -> Image.Image:
    return choose_weighted(rng, CODECS)(rng, image)
