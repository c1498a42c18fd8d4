"""Runs the shipped float16 graphs in NumPy, which rounds every operator's output as a GPU does."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator

from models.training.config import read_config
from models.training.images import read_pixels
from models.training.points import gather_image_points
from models.training.reference import INPUT_PATH

MODELS_DIRECTORY = Path(__file__).parents[2] / "models"


def run_graph(path, inputs):
    """Returns the output, and the type of each matrix product."""
    model = onnx.load(path)
    values = ReferenceEvaluator(model).run(None, inputs, intermediate=True)
    products = [node.output[0] for node in model.graph.node if node.op_type == "MatMul"]
    return values[model.graph.output[0].name], [values[name].dtype for name in products]


@pytest.mark.parametrize("name", ["fast", "quality", "best"])
def test_float16_graphs_agree_with_float32(name):
    config = read_config(MODELS_DIRECTORY / f"training/configs/{name}.toml")
    _, windows, neighbours = gather_image_points(read_pixels(INPUT_PATH)[:10, :12], config)
    offsets = np.broadcast_to(np.float32([[-0.5], [0.5]]), (2, 2, len(windows)))
    outputs = []
    for suffix in ("", "-float16"):
        features, encoder_types = run_graph(
            MODELS_DIRECTORY / name / f"encoder{suffix}.onnx",
            {"windows": windows.numpy(), "neighbours": neighbours.int().numpy()},
        )
        colours, decoder_types = run_graph(
            MODELS_DIRECTORY / name / f"decoder{suffix}.onnx",
            {"features": features, "offsets": offsets, "cell": np.ones(1, np.float32)},
        )
        outputs.append(colours)
    assert len(windows) > 30
    assert encoder_types == [np.float32] * 3 + [np.float16] * (2 * config.blocks + 1)
    assert decoder_types == [np.float16] * (len(config.hidden) + 1)
    assert features.dtype == colours.dtype == np.float32
    assert np.sqrt(np.mean((outputs[1] - outputs[0]) ** 2)) < 0.5 / 255
