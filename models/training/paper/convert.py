"""Converts a checkpoint of the BTC authors' code into a model directory that the product loads.

python -m models.training.paper.convert rdn+btc-3rd.pth paper-model

Only tensors and primitive values are unpickled, so no code in the file is executed.
"""

import pickle
import re
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from models.training.arguments import create_parser
from models.training.config import PaperConfig
from models.training.export import export_model
from models.training.paper.network import RdnBtc

WEIGHT_NAME_MAP = {
    r"encoder\.SFENet1": "encoder.shallow.0",
    r"encoder\.SFENet2": "encoder.shallow.1",
    r"encoder\.RDBs\.(\d+)\.convs\.(\d+)\.conv\.0": r"encoder.blocks.\1.layers.\2",
    r"encoder\.RDBs\.(\d+)\.LFF": r"encoder.blocks.\1.fusion",
    r"encoder\.GFF": "encoder.fusion",
    r"^coef\b": "encoder.coefficients",
    r"^knot\b": "encoder.knots",
    r"^dilation": "decoder.dilation",
}


def convert_weight_name(name: str, hidden_layer_count: int) -> str:
    for pattern, replacement in WEIGHT_NAME_MAP.items():
        name = re.sub(pattern, replacement, name)
    # The authors' imnet.layers has an activation after each hidden layer.
    if match := re.fullmatch(r"imnet\.layers\.(\d+)\.(\w+)", name):
        index = int(match[1]) // 2
        layer = "output" if index == hidden_layer_count else f"hidden.{index}"
        return f"decoder.{layer}.{match[2]}"
    return name


def convert_model(model: dict[str, Any]) -> RdnBtc:
    model_args, weights = model["args"], model["sd"]
    architecture = (model["name"], model_args["encoder_spec"]["name"])
    activation = model_args["imnet_spec"]["args"].get("act", "relu")
    if architecture != ("btc", "rdn") or activation != "relu":
        raise ValueError(
            f"expected btc on rdn with relu, got {' on '.join(architecture)} with {activation}"
        )

    def find_weights(pattern: str) -> list[Tensor]:
        return [tensor for name, tensor in weights.items() if re.fullmatch(pattern, name)]

    first_block_biases = find_weights(r"encoder\.RDBs\.0\.convs\..*\.bias")
    config = PaperConfig(
        channels=len(weights["encoder.SFENet1.bias"]),
        growth=len(first_block_biases[0]),
        blocks=len(find_weights(r".*\.LFF\.bias")),
        layers=len(first_block_biases),
        knots=len(weights["dilation.weight"]),
        hidden=[len(bias) for bias in find_weights(r"imnet\..*\.bias")[:-1]],
        spline_order=model_args.get("basis_ord", 3),
    )
    network = RdnBtc(config)
    network.load_state_dict(
        {convert_weight_name(name, len(config.hidden)): tensor for name, tensor in weights.items()}
    )
    return network


def read_paper_checkpoint(path: Path) -> RdnBtc:
    try:
        return convert_model(torch.load(path, map_location="cpu", weights_only=True)["model"])
    except pickle.UnpicklingError:
        message = "expected a checkpoint with only tensors and primitive values"
    except (KeyError, IndexError, TypeError) as error:
        message = f"expected the BTC authors' checkpoint format ({error!r})"
    except (OSError, EOFError, RuntimeError, ValueError) as error:
        message = str(error) or "unexpected end of file"
    raise SystemExit(f"cannot convert {path}: {message}")


if __name__ == "__main__":
    parser = create_parser(__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output_directory", type=Path)
    args = parser.parse_args()
    export_model(read_paper_checkpoint(args.checkpoint), 0, args.output_directory)
