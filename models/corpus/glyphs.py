"""Rasterises a hinted outline at native resolution and at a larger scale."""

import ctypes
from dataclasses import dataclass
from functools import lru_cache

import freetype
import numpy as np
from numpy.typing import NDArray

HINTING_FLAGS = {
    "none": freetype.FT_LOAD_NO_HINTING,
    # Vertical auto-hinting: the default on Linux.
    "light": freetype.FT_LOAD_TARGET_LIGHT,
    # The font's own instructions, mostly vertical, as on current Windows.
    "full": freetype.FT_LOAD_TARGET_NORMAL,
    # Hinting on both axes: the auto-hinter, the font's instructions, and the 1-bit auto-hinter.
    "auto": freetype.FT_LOAD_FORCE_AUTOHINT,
    "classic": freetype.FT_LOAD_TARGET_MONO | freetype.FT_LOAD_NO_AUTOHINT,
    "mono": freetype.FT_LOAD_TARGET_MONO | freetype.FT_LOAD_FORCE_AUTOHINT,
}

# Horizontal samples per pixel, whether a sample has 1 bit, and the taps of the low-pass filter.
SMOOTHING_MODES: dict[str, tuple[int, bool, list[int]]] = {
    "grey": (1, False, [1]),
    "aliased": (1, True, [1]),
    "lcd": (3, False, [8, 77, 86, 77, 8]),
    "lcd-light": (3, False, [1, 1, 1]),
    # GDI's ClearType antialiases only horizontally.
    "cleartype": (6, True, [1, 1, 1, 1, 1, 1]),
}

Coverage = NDArray[np.float32]


@dataclass(frozen=True)
class Glyph:
    """Coverage, and the offset in samples of its top-left corner from the glyph origin."""

    coverage: Coverage
    left: int
    top: int


@lru_cache(maxsize=256)
def open_face(font_path: str, face_index: int) -> freetype.Face:
    return freetype.Face(font_path, face_index)


class GlyphRasteriser:
    """Rasterises the glyphs of one font at one size in pixels."""

    def __init__(self, font_path: str, face_index: int, size: int, hinting: str) -> None:
        self.face = open_face(font_path, face_index)
        self.size = size
        self.face.set_pixel_sizes(0, size)
        self.load_flags = HINTING_FLAGS[hinting] | freetype.FT_LOAD_NO_BITMAP

    def get_advance(self, char: str, is_fractional: bool) -> float:
        self.face.load_char(char, self.load_flags)
        slot = self.face.glyph
        return float(
            slot.linearHoriAdvance / 0x10000 if is_fractional else round(slot.advance.x / 64)
        )

    def render_glyph(
        self, char: str, offset_x: float, scale_x: int, scale_y: int, is_one_bit: bool
    ) -> Glyph:
        """Hints at self.size, translates by offset_x pixels, then scales by scale_x, scale_y."""
        self.face.load_char(char, self.load_flags)
        slot = self.face.glyph
        outline = ctypes.byref(slot.outline._FT_Outline)
        freetype.FT_Outline_Translate(
            outline, freetype.FT_Pos(round(offset_x * 64)), freetype.FT_Pos(0)
        )
        matrix = freetype.Matrix(scale_x << 16, 0, 0, scale_y << 16)
        freetype.FT_Outline_Transform(outline, ctypes.byref(matrix))
        # FreeType rejects an outline that extends to 10 em, so a wide outline needs a larger em.
        box = slot.outline.get_cbox()
        is_wide = max(map(abs, (box.xMin, box.xMax, box.yMin, box.yMax))) > 9 * 64 * self.size
        if is_wide:
            self.face.set_pixel_sizes(0, self.size * max(scale_x, scale_y))
        slot.render(freetype.FT_RENDER_MODE_MONO if is_one_bit else freetype.FT_RENDER_MODE_NORMAL)
        if is_wide:
            self.face.set_pixel_sizes(0, self.size)
        bitmap = slot.bitmap
        data = ctypes.string_at(bitmap._FT_Bitmap.buffer, bitmap.rows * bitmap.pitch)
        rows = np.frombuffer(data, np.uint8).reshape(bitmap.rows, bitmap.pitch)
        values = np.unpackbits(rows, axis=1) if is_one_bit else rows / np.float32(255)
        coverage = values[:, : bitmap.width].astype(np.float32)
        return Glyph(coverage, slot.bitmap_left, -slot.bitmap_top)


def add_glyph(canvas: Coverage, glyph: Glyph, x: int, y: int) -> None:
    """Adds the glyph's coverage with its origin at sample (x, y), clipped to canvas."""
    left, top = x + glyph.left, y + glyph.top
    source = glyph.coverage[max(0, -top) :, max(0, -left) :]
    target = canvas[max(0, top) :, max(0, left) :][: source.shape[0], : source.shape[1]]
    target += source[: target.shape[0], : target.shape[1]]


def compute_pixel_coverage(samples: Coverage, smoothing: str) -> Coverage:
    """Filters rows of samples into each pixel's red, green and blue coverage."""
    samples_per_pixel, _, taps = SMOOTHING_MODES[smoothing]
    if samples_per_pixel == 1:
        return samples[..., None]
    kernel = np.array(taps, np.float32)
    padding = (len(taps) - samples_per_pixel // 3) // 2
    padded = np.pad(samples, ((0, 0), (padding, padding)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(kernel), axis=1)
    subpixels: Coverage = windows[:, :: samples_per_pixel // 3] @ (kernel / kernel.sum())
    return subpixels.reshape(len(samples), -1, 3)
