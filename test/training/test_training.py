"""Tests the trainer's components, and runs the training command briefly on a minimal corpus."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from models.training.batches import create_batch
from models.training.checkpoint import load_checkpoint
from models.training.config import read_config
from models.training.export import export_model
from models.training.grow import expand_network
from models.training.layouts import DenseLayout, SparseLayout
from models.training.loss import compute_loss
from models.training.network import Btc, GatherNeighbours
from models.training.points import gather_image_points
from models.training.pool import convert_to_byte_rows, pack_samples
from models.training.recipes import CATEGORIES
from models.training.samples import stream_samples
from models.training.soap import Soap

ROOT = Path(__file__).parents[2]
FAST_WEIGHTS_PATH = ROOT / "models/fast/weights.pt"
FAST_CONFIG = read_config(ROOT / "models/training/configs/fast.toml")
CATEGORY_WEIGHTS = torch.ones(2, len(CATEGORIES))


@pytest.fixture(scope="module")
def rows(corpus_directory):
    samples = stream_samples(corpus_directory, np.random.default_rng(0), 8, held_out=False)
    return convert_to_byte_rows(pack_samples(samples, 3))


def run_module(module, *args):
    command = [sys.executable, "-m", f"models.training.{module}", *map(str, args)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_batch_targets_correspond_to_their_points(rows):
    batch = create_batch(rows, FAST_CONFIG)
    is_point = batch.weights > 0
    centres = batch.windows.flatten(0, 2)[batch.indices[is_point]].reshape(-1, 25, 3)[:, 12]
    assert is_point.sum() == batch.mask.sum() > 0
    # At a fractional scale an output pixel overlaps a neighbour, so only integer scales are exact.
    is_integer_scale = (2 / batch.cell[is_point]).frac() == 0
    assert is_integer_scale.any()
    torch.testing.assert_close(
        batch.targets[..., is_point][..., is_integer_scale],
        centres[is_integer_scale].T[:, None, None].expand(3, 2, 2, -1),
    )


@pytest.mark.parametrize("window", [3, 5, 9])
def test_dense_and_sparse_layouts_have_equal_colours_and_gradients(rows, window):
    torch.manual_seed(window)
    network = Btc(replace(FAST_CONFIG, window=window))
    batch = create_batch(rows, network.config)
    outputs = []
    for layout in (
        SparseLayout(batch, torch.float32),
        DenseLayout(batch, torch.float32, network.encoder),
    ):
        colours = layout.predict_colours(network)
        loss = compute_loss(colours, batch, CATEGORY_WEIGHTS)
        outputs.append([colours * batch.weights, *torch.autograd.grad(loss, network.parameters())])
    torch.testing.assert_close(*outputs, atol=2e-6, rtol=1e-4)


def test_fixed_decoded_count_selects_points_before_flat_pixels(rows):
    batch = create_batch(rows, FAST_CONFIG, decoded_count=1000)
    assert batch.weights.tolist() == [1] * 1000


def test_gather_gradient_matches_indexing_gradient():
    image = (np.random.default_rng(0).random((12, 12, 3)) < 0.03).astype(np.uint8) * 255
    _, _, neighbours = gather_image_points(image, FAST_CONFIG)
    torch.manual_seed(0)
    features = torch.randn(len(neighbours), 4, requires_grad=True)
    output_gradient = torch.randn(len(neighbours), 9, 4)
    output_gradient[0] = 0  # No loss depends on the null point.
    (actual,) = torch.autograd.grad(
        GatherNeighbours.apply(features, neighbours), features, output_gradient
    )
    (expected,) = torch.autograd.grad(features[neighbours], features, output_gradient)
    torch.testing.assert_close(actual[1:], expected[1:])


def test_soap_solves_an_ill_conditioned_least_squares_problem():
    torch.manual_seed(0)
    inputs = torch.randn(256, 8) * torch.logspace(0, -2, 8) @ torch.linalg.qr(torch.randn(8, 8))[0]
    expected = torch.randn(2, 8, 4)
    matrices = [torch.zeros(8, 4) for _ in expected]
    optimiser = Soap(matrices)
    for step in range(-1, 300):
        for matrix, solution in zip(matrices, expected, strict=True):
            matrix.grad = inputs.T @ inputs @ (matrix - solution)
        optimiser.apply_gradients(torch.tensor(0.1 * (1 - step / 300) * (step >= 0)))
        if step < 0:
            optimiser.initialise_bases()
        elif step % 20 == 0:
            optimiser.refresh_bases()
    torch.testing.assert_close(torch.stack(matrices), expected, atol=0.05, rtol=0)


def test_training_resumes_from_the_shipped_weights(corpus_directory, tmp_path):
    output_path = tmp_path / "more.pt"
    options = ["--minutes", 0.02, "--points", 1024, "--corpus", corpus_directory]
    result = run_module("train", FAST_WEIGHTS_PATH, *options, "-o", output_path)
    assert "rules native" in result.stdout, result.stderr
    (before, points_before), (after, points_after) = map(
        load_checkpoint, (FAST_WEIGHTS_PATH, output_path)
    )
    assert points_after > points_before
    max_difference = (after.decoder.output.weight - before.decoder.output.weight).abs().max()
    assert 0 < max_difference < 0.2


def test_plan_trains_every_network(corpus_directory, tmp_path):
    config_path = ROOT / "models/training/configs/fast.toml"
    (tmp_path / "plan.toml").write_text(
        f"[networks.new]\nstart = '{config_path}'\nloss_weights = {{ rules = 2 }}\n"
        f"[networks.resumed]\nstart = '{FAST_WEIGHTS_PATH}'\nrate = 1e-4\n"
    )
    options = ["--minutes", 0.01, "--points", 1024, "--loaders", 1, "--corpus", corpus_directory]
    result = run_module("train", tmp_path / "plan.toml", *options, "-o", tmp_path)
    assert result.returncode == 0, result.stderr
    new_point_count, resumed_point_count, initial_point_count = (
        load_checkpoint(path)[1]
        for path in (tmp_path / "new.pt", tmp_path / "resumed.pt", FAST_WEIGHTS_PATH)
    )
    assert resumed_point_count - initial_point_count == new_point_count > 0


def test_empty_corpus_error_names_the_corpus_command(tmp_path):
    options = ["--minutes", 1, "--corpus", tmp_path, "-o", tmp_path / "out.pt"]
    result = run_module("train", FAST_WEIGHTS_PATH, *options)
    assert result.returncode == 1
    assert result.stderr.startswith(f"{tmp_path} has no training image")
    assert "npm run corpus" in result.stderr


@torch.no_grad()
def test_expand_network_preserves_the_output(rows):
    network, _ = load_checkpoint(FAST_WEIGHTS_PATH)
    expanded_network = expand_network(
        network, replace(network.config, channels=24, expanded=40, blocks=5, hidden=[20, 24])
    )
    layout = SparseLayout(create_batch(rows, FAST_CONFIG), torch.float32)
    torch.testing.assert_close(
        *map(layout.predict_colours, (expanded_network, network)), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("name", ["fast", "quality", "best"])
def test_shipped_model_matches_its_exported_checkpoint_and_config(tmp_path, monkeypatch, name):
    # Calibrating best takes a minute. The engine's tests compare its int8 graph with the float one.
    if name == "best":
        monkeypatch.setattr("models.training.export.MIN_CHANNEL_COUNT", float("inf"))
    shipped_directory = ROOT / "models" / name
    network, points_seen = load_checkpoint(shipped_directory / "weights.pt")
    export_model(network, points_seen, tmp_path)
    actual, expected = (
        json.loads((model_directory / "manifest.json").read_text())
        for model_directory in (tmp_path, shipped_directory)
    )
    if name == "best":
        del expected["sha256"]["encoder-int8"]
    assert actual == expected
    assert network.config == read_config(ROOT / f"models/training/configs/{name}.toml")
