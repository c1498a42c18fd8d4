"""Tests sample extraction from a corpus: every input stays aligned with its ground truth."""

from itertools import islice

import numpy as np
import pytest
from PIL import Image, ImageFilter

from models.corpus.select_screenshots import select_screenshots
from models.training.corpus import SCREENSHOT_DENSITIES, SourceImage, list_ground_truths
from models.training.degradations import CODECS
from models.training.images import read_image_on_white
from models.training.recipes import CATEGORIES, create_region
from models.training.samples import (
    PADDED_SIDE,
    PADDING,
    extract_samples,
    sample_axis,
    stream_samples,
)


def create_smooth_image(side, period):
    """Returns low-frequency grey noise, in which a subpixel shift is measurable after any codec."""
    noise = np.random.default_rng(0).integers(30, 226, (side // period,) * 2, np.uint8)
    return Image.fromarray(noise).resize((side, side), Image.Resampling.BICUBIC).convert("RGB")


def estimate_shift(actual, expected):
    """Returns the least-squares displacement between two RGB arrays, in pixels along each axis."""
    actual, expected = (np.asarray(image, float).mean(2) for image in (actual, expected))
    # The last two terms absorb a change of gain or offset.
    terms = [*np.gradient(expected), expected, np.ones_like(expected)]
    matrix = np.stack([term[3:-3, 3:-3].ravel() for term in terms], 1)
    return np.linalg.lstsq(matrix, (actual - expected)[3:-3, 3:-3].ravel())[0][:2]


def test_estimate_shift_detects_a_quarter_pixel():
    image = create_smooth_image(640, 32)
    shifted, original = (image.crop((x, 0, x + 600, 600)).reduce(4) for x in (1, 0))
    np.testing.assert_allclose(estimate_shift(shifted, original), [0, 0.25], atol=0.03)


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("side", [120, 121])
def test_codec_changes_pixel_values_without_a_shift(codec, side):
    image = create_smooth_image(side, 8)
    output = codec(np.random.default_rng(side), image)
    assert output.size == image.size
    assert 0 < np.abs(np.asarray(output, float) - np.asarray(image)).mean() < 6
    assert np.abs(estimate_shift(output, image)).max() < 0.08


@pytest.mark.parametrize("source_name, recipe", CATEGORIES)
def test_recipe_keeps_input_and_targets_aligned(source_name, recipe):
    density = SCREENSHOT_DENSITIES.get(source_name, 4)
    ground_truth = create_smooth_image(720, 24 if density == 4 else 16)
    native = None if source_name in SCREENSHOT_DENSITIES else ground_truth.reduce(4)
    rng, shifts = np.random.default_rng(1), []
    while len(shifts) < 24:
        region = create_region(rng, SourceImage(ground_truth, native, density), recipe, PADDED_SIDE)
        for sample in extract_samples(rng, region, 0, 8)[:1] if region else []:
            crop = sample["input"][PADDING:-PADDING, PADDING:-PADDING]
            # The mean of a pixel's four targets lies at the mean of their offsets, in half pixels.
            dy, dx = sample["offsets"].mean(2) / 2
            slope_y, slope_x = np.gradient(crop.astype(float), axis=(0, 1))
            expected = crop + slope_y * dy[:, None, None] + slope_x * dx[:, None]
            shifts.append(estimate_shift(sample["target"].mean((2, 3)), expected))
    # Strong compression adds noise to individual estimates, but no bias.
    assert np.abs(np.median(shifts, 0)).max() < 0.05
    assert np.abs(shifts).max() < 0.3


@pytest.mark.parametrize("scale", [1, 1.3, 2, 3.3, 4])
def test_target_weights_are_centred_on_their_offset(scale):
    offsets, weights, span = sample_axis(np.random.default_rng(0), range(5, 15), scale, 8, 200)
    centres = weights @ (np.arange(span.start, span.stop) + 0.5) / 8
    expected = np.arange(5, 15)[:, None] + 0.5 + offsets / 2
    np.testing.assert_allclose(centres, expected.ravel(), atol=0.01)


def test_held_out_and_training_images_are_disjoint(corpus_directory):
    training_paths, held_out_paths = (
        list_ground_truths(corpus_directory / "rules", is_held_out) for is_held_out in (False, True)
    )
    assert len(training_paths) == len(held_out_paths) == 1
    assert training_paths != held_out_paths


def test_source_with_only_small_images_does_not_starve_other_sources(tmp_path, corpus_directory):
    (tmp_path / "rules").symlink_to(corpus_directory / "rules")
    (tmp_path / "standard").mkdir()
    Image.new("RGB", (40, 40)).save(tmp_path / "standard/small.png")
    samples = islice(stream_samples(tmp_path, np.random.default_rng(0), 8, False), 20)
    assert {CATEGORIES[sample["category"]] for sample in samples} == {("rules", "native")}


def test_select_screenshots_classifies_by_density_and_skips_unusable_files(
    tmp_path, request, capsys
):
    screenshot = read_image_on_white(request.config.rootpath / "samples/dashboard.png")
    screenshot.save(tmp_path / "sharp.PNG")
    screenshot.save(tmp_path / "duplicate.png")
    screenshot.resize((1280, 720), Image.Resampling.NEAREST).save(tmp_path / "hidpi.png")
    screenshot.filter(ImageFilter.GaussianBlur(1)).save(tmp_path / "blurred.png")
    (tmp_path / "corrupt.png").write_bytes(b"not an image")
    select_screenshots(tmp_path, tmp_path / "corpus")
    directories = sorted(path.parent.name for path in tmp_path.glob("corpus/*/*"))
    assert directories == ["hidpi", "standard"]
    assert "corrupt.png" in capsys.readouterr().err
