"""Copies trained weights into a larger network whose initial output is the same.

python -m models.training.grow models/quality/weights.pt larger.toml -o runs/grown.pt
"""

from pathlib import Path

import torch

from models.training.arguments import create_parser
from models.training.checkpoint import load_checkpoint, save_checkpoint
from models.training.config import Config, read_config
from models.training.network import Btc


@torch.no_grad()
def expand_network(network: Btc, config: Config) -> Btc:
    """Initialises new units randomly, and zeroes their connections to the existing units."""
    expanded_network = Btc(config)
    trained_parameters = dict(network.named_parameters())
    for name, new_parameter in expanded_network.named_parameters():
        old_parameter = trained_parameters.get(name)
        if old_parameter is None:
            if ".project." in name:
                new_parameter[: network.config.channels] = 0
            continue
        # A convolution's weight has one contiguous range of columns for each neighbour.
        tap_count = 9 if ".linear." in name else 1
        target = new_parameter.view(len(new_parameter), tap_count, -1)
        source = old_parameter.view(len(old_parameter), tap_count, -1)
        target[: len(old_parameter)] = 0
        target[: len(old_parameter), :, : source.shape[2]] = source
    return expanded_network


if __name__ == "__main__":
    parser = create_parser(__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("config", type=Path, help="more channels or blocks, or wider hidden layers")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    network, points_seen = load_checkpoint(args.checkpoint)
    config = read_config(args.config)
    if not isinstance(network, Btc) or not isinstance(config, Config):
        raise SystemExit(f"expected method btc in {args.checkpoint} and {args.config}, got rdn-btc")
    save_checkpoint(args.output, expand_network(network, config), points_seen)
