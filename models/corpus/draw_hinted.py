"""Draws the pages that hinted.ts laid out: python -m models.corpus.draw_hinted PAGES.json"""

import json
import sys
from pathlib import Path
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.corpus.glyphs import (
    SMOOTHING_MODES,
    Coverage,
    GlyphRasteriser,
    add_glyph,
    compute_pixel_coverage,
)

Colour = tuple[int, int, int]
Pixels = NDArray[np.uint8]


class Box(TypedDict):
    rect: tuple[int, int, int, int]
    colour: Colour


class TextRun(TypedDict):
    text: str
    font_face: tuple[str, int]
    font_size: int
    origin: tuple[int, int]
    max_width: int
    colour: Colour
    hinting: str
    smoothing: str
    is_bgr: bool
    has_subpixel_positions: bool
    gamma: float


class Page(TypedDict):
    output_paths: tuple[str, str]
    width: int
    height: int
    scale: int
    background: Colour
    boxes: list[Box]
    text_runs: list[TextRun]


def blend_colour(pixels: Pixels, coverage: Coverage, colour: Colour, gamma: float) -> None:
    is_covered = coverage.any(axis=2)
    background = (pixels[is_covered] / np.float32(255)) ** gamma
    foreground = (np.array(colour, np.float32) / 255) ** gamma
    blended = background + (foreground - background) * coverage[is_covered]
    pixels[is_covered] = np.rint(blended.clip(0, 1) ** (1 / gamma) * 255)


def draw_text_run(
    run: TextRun, low_resolution: Pixels, high_resolution: Pixels, scale: int
) -> None:
    rasteriser = GlyphRasteriser(*run["font_face"], run["font_size"], run["hinting"])
    samples_per_pixel, is_one_bit, _ = SMOOTHING_MODES[run["smoothing"]]
    is_fractional = run["has_subpixel_positions"] and not is_one_bit
    start_x, baseline = run["origin"]
    top, bottom = max(0, baseline - run["font_size"] * 5 // 4), baseline + run["font_size"] // 2
    low_resolution = low_resolution[top:bottom]
    high_resolution = high_resolution[top * scale : bottom * scale]
    samples = np.zeros(
        (len(low_resolution), low_resolution.shape[1] * samples_per_pixel), np.float32
    )
    ground_truth = np.zeros(high_resolution.shape[:2], np.float32)
    x = float(start_x)
    for char in run["text"]:
        advance = rasteriser.get_advance(char, is_fractional)
        if x + advance > start_x + run["max_width"]:
            break
        column, subpixel_index = divmod(round(x * 4), 4)
        native_glyph = rasteriser.render_glyph(
            char, subpixel_index / 4, samples_per_pixel, 1, is_one_bit
        )
        add_glyph(samples, native_glyph, column * samples_per_pixel, baseline - top)
        scaled_glyph = rasteriser.render_glyph(char, subpixel_index / 4, scale, scale, False)
        add_glyph(ground_truth, scaled_glyph, column * scale, (baseline - top) * scale)
        x += advance
    if samples.size:
        coverage = compute_pixel_coverage(samples.clip(0, 1), run["smoothing"])
        if run["is_bgr"]:
            coverage = coverage[..., ::-1]
        blend_colour(low_resolution, coverage, run["colour"], run["gamma"])
        blend_colour(high_resolution, ground_truth.clip(0, 1)[..., None], run["colour"], 1)


def draw_page(page: Page) -> None:
    low_resolution = np.full((page["height"], page["width"], 3), page["background"], np.uint8)
    for box in page["boxes"]:
        x, y, width, height = box["rect"]
        low_resolution[y : y + height, x : x + width] = box["colour"]
    high_resolution = low_resolution.repeat(page["scale"], 0).repeat(page["scale"], 1)
    for run in page["text_runs"]:
        draw_text_run(run, low_resolution, high_resolution, page["scale"])
    for pixels, path in zip((low_resolution, high_resolution), page["output_paths"], strict=True):
        Image.fromarray(pixels).save(path, compress_level=2)


if __name__ == "__main__":
    for page in json.loads(Path(sys.argv[1]).read_bytes()):
        draw_page(page)
