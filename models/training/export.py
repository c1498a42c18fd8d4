"""Exports a checkpoint as a model directory that the product loads.

python -m models.training.export runs/new.pt models/quality
"""

import hashlib
import json
import warnings
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.training.arguments import create_parser
from models.training.checkpoint import Network, load_checkpoint, save_checkpoint
from models.training.config import Config, PaperConfig
from models.training.float16 import select_convolutions, select_perceptron, write_float16_graph
from models.training.network import Btc
from models.training.paper.network import MAX_SCALE
from models.training.quantise import MIN_CHANNEL_COUNT, create_int8_encoder
from models.training.reference import write_reference

FORMAT_VERSION = 1
OPSET = 17
# RDN-BTC's receptive field has a radius of 132 pixels, which would multiply a tile's cost by 9.
MAX_MARGIN = 32
FLOAT16_SELECTORS = {"encoder": select_convolutions, "decoder": select_perceptron}


class GraphSpec(NamedTuple):
    encoder_inputs: dict[str, Tensor]
    # The decoder's inputs other than features.
    query_inputs: dict[str, Tensor]
    dynamic_axes: dict[str, dict[int, str]]
    # The method-specific fields of manifest.json.
    manifest_fields: dict[str, object]


def create_btc_spec(config: Config) -> GraphSpec:
    return GraphSpec(
        {"windows": torch.zeros(7, config.window**2 * 3), "neighbours": torch.zeros(7, 9).int()},
        {"offsets": torch.zeros(2, 5, 7), "cell": torch.ones(1)},
        {name: {0: "points"} for name in ("windows", "neighbours", "features")}
        | {"offsets": {1: "side", 2: "points"}, "colours": {1: "outputs"}},
        {
            "method": "btc",
            "window": config.window,
            "depth": config.blocks + 1,
            "flatRange": config.flat_range,
            "largestScale": config.largest_scale,
        },
    )


def create_rdn_btc_spec(config: PaperConfig) -> GraphSpec:
    # Four 3x3 convolutions are outside the blocks, and the decoder reads one pixel further.
    receptive_radius = config.blocks * config.layers + 5
    return GraphSpec(
        {"image": torch.zeros(1, 3, 5, 6)},
        {"corners": torch.zeros(7, 4).int(), "offsets": torch.ones(7, 4, 2), "cell": torch.ones(1)},
        {name: {0: "queries"} for name in ("corners", "offsets", "colours")}
        | {"image": {2: "height", 3: "width"}, "features": {0: "pixels"}},
        {
            "method": config.method,
            "margin": min(receptive_radius, MAX_MARGIN),
            "largestScale": MAX_SCALE,
        },
    )


def export_graph(
    module: nn.Module,
    inputs: dict[str, Tensor],
    output_name: str,
    dynamic_axes: dict[str, dict[int, str]],
    path: Path,
) -> None:
    with warnings.catch_warnings():
        # The dynamo exporter requires opset 18 or later.
        warnings.simplefilter("ignore", DeprecationWarning)
        # The integer operators' placeholders have fixed sizes, but are not part of the graph.
        warnings.filterwarnings("ignore", module="models.training.quantise")
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            dynamo=False,
            opset_version=OPSET,
            input_names=list(inputs),
            output_names=[output_name],
            dynamic_axes={name: dynamic_axes.get(name, {}) for name in [*inputs, output_name]},
        )


@torch.no_grad()
def export_model(network: Network, points_seen: int, output_directory: Path) -> None:
    config = network.eval().config
    output_directory.mkdir(parents=True, exist_ok=True)
    spec = create_btc_spec(config) if isinstance(config, Config) else create_rdn_btc_spec(config)
    encoder_inputs, query_inputs, dynamic_axes, manifest_fields = spec
    decoder_inputs = {"features": network.encoder(*encoder_inputs.values()), **query_inputs}
    graphs: dict[str, tuple[nn.Module, dict[str, Tensor], str]] = {
        "encoder": (network.encoder, encoder_inputs, "features"),
        "decoder": (network.decoder, decoder_inputs, "colours"),
    }
    if isinstance(network, Btc) and network.config.channels >= MIN_CHANNEL_COUNT:
        graphs["encoder-int8"] = (create_int8_encoder(network), encoder_inputs, "features")
    paths = {name: output_directory / f"{name}.onnx" for name in graphs}
    for name, graph in graphs.items():
        export_graph(*graph, dynamic_axes, paths[name])
    if isinstance(network, Btc):
        for name, select_nodes in FLOAT16_SELECTORS.items():
            path = paths[f"{name}-float16"] = output_directory / f"{name}-float16.onnx"
            write_float16_graph(paths[name], select_nodes, path)
    manifest = {
        "version": FORMAT_VERSION,
        **manifest_fields,
        "sha256": {
            name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in paths.items()
        },
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "pointsSeen": points_seen,
    }
    (output_directory / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
    save_checkpoint(output_directory / "weights.pt", network, points_seen)
    if isinstance(network, Btc):
        write_reference(network, output_directory / "reference")


if __name__ == "__main__":
    parser = create_parser(__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output_directory", type=Path)
    args = parser.parse_args()
    export_model(*load_checkpoint(args.checkpoint), args.output_directory)
