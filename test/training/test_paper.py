"""Tests RDN-BTC, from its config or the authors' checkpoint to the CLI's output."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from models.training.checkpoint import load_checkpoint, save_checkpoint
from models.training.config import read_config
from models.training.export import export_model
from models.training.images import read_pixels
from models.training.paper.convert import read_paper_checkpoint
from models.training.paper.network import RdnBtc
from models.training.paper.patches import compute_corners_and_offsets
from models.training.splines import evaluate_spline

ROOT = Path(__file__).parents[2]
PAPER_CONFIG = read_config(ROOT / "models/training/configs/paper.toml")
TINY_CONFIG = replace(PAPER_CONFIG, channels=4, growth=4, blocks=2, layers=2, knots=4, hidden=[8])
TEST_DATA_DIRECTORY = os.environ.get("CRISPEN_TEST_DATA")


def run_module(module, *args):
    subprocess.run([sys.executable, "-m", module, *map(str, args)], cwd=ROOT, check=True)


def upscale_with_cli(model_directory, input_path, scale):
    output_path = model_directory / f"{scale}.png"
    command = ["node", ROOT / "dist/crispen.js", "upscale", input_path, "-o", output_path]
    options = ["--model", model_directory, "--device", "cpu", "--scale", str(scale)]
    subprocess.run([*command, *options], check=True)
    return read_pixels(output_path).astype(int)


def test_paper_config_has_the_published_parameter_count():
    parameter_count = sum(parameter.numel() for parameter in RdnBtc(PAPER_CONFIG).parameters())
    assert round(parameter_count, -5) == 22_400_000


@pytest.mark.parametrize("order, peak", [(2, 3 / 4), (3, 2 / 3), (4, 115 / 192)])
def test_splines_have_the_expected_peak_and_sum_to_one(order, peak):
    assert evaluate_spline(torch.zeros(1), order).item() == pytest.approx(peak)
    positions = torch.linspace(0, 1, 9)[:, None] + torch.arange(-4, 5)
    torch.testing.assert_close(evaluate_spline(positions, order).sum(1), torch.ones(9))


@pytest.mark.skipif(
    not TEST_DATA_DIRECTORY, reason="needs the reference outputs in CRISPEN_TEST_DATA"
)
def test_converted_checkpoint_matches_the_reference_implementation(tmp_path):
    reference_directory = Path(TEST_DATA_DIRECTORY) / "reference"
    run_module("models.training.paper.convert", reference_directory / "btc-mini.pth", tmp_path)
    for scale in (2, 3.3, 6):
        expected = read_pixels(reference_directory / f"expected-x{scale}.png")
        actual = upscale_with_cli(tmp_path, reference_directory / "input.png", scale)
        assert np.abs(actual - expected).max() <= 1


@pytest.mark.parametrize("order", [2, 4])
def test_tiled_cli_output_matches_pytorch(tmp_path, order):
    torch.manual_seed(order)
    network = RdnBtc(replace(TINY_CONFIG, spline_order=order))
    export_model(network, 0, tmp_path)
    image = read_pixels(ROOT / "samples/dashboard.png")[:100, :300]
    Image.fromarray(image).save(tmp_path / "in.png")
    positions = (np.indices((300, 900)).reshape(2, -1).T + 0.5) / 3
    queries = map(torch.from_numpy, compute_corners_and_offsets(positions, (100, 300)))
    with torch.no_grad():
        planes = torch.from_numpy(image).permute(2, 0, 1)[None] / 255
        colours = network(planes, *queries, torch.tensor([2 / 3])).clamp(0, 1)
    expected = (colours * 255).reshape(300, 900, 3).numpy()
    assert np.abs(upscale_with_cli(tmp_path, tmp_path / "in.png", 3) - expected).max() <= 1


def test_rdn_btc_trains_on_a_screenshot_directory(tmp_path):
    start_path, trained_path = tmp_path / "start.pt", tmp_path / "end.pt"
    save_checkpoint(start_path, RdnBtc(TINY_CONFIG), 0)
    options = ["--corpus", ROOT / "samples", "--minutes", 0.02, "--points", 4608]
    run_module("models.training.train", start_path, *options, "-o", trained_path)
    (before, _), (after, points_seen) = map(load_checkpoint, (start_path, trained_path))
    assert points_seen > 0
    assert not torch.equal(before.decoder.output.weight, after.decoder.output.weight)


def test_reading_a_checkpoint_does_not_execute_pickled_code(tmp_path):
    class ExecutablePayload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "executed"),)

    torch.save({"model": ExecutablePayload()}, tmp_path / "payload.pth")
    with pytest.raises(SystemExit, match="tensors and primitive values"):
        read_paper_checkpoint(tmp_path / "payload.pth")
    assert not (tmp_path / "executed").exists()
