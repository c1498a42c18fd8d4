"""Scores checkpoints on a corpus's held-out images, to choose between runs.

python -m models.training.score runs/quality.pt models/quality/weights.pt
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.training.arguments import create_parser
from models.training.checkpoint import load_checkpoint
from models.training.corpus import list_ground_truths
from models.training.layouts import create_layout
from models.training.loss import compute_crop_errors
from models.training.network import Btc
from models.training.pool import convert_to_byte_rows, pack_samples
from models.training.recipes import CATEGORIES, SAMPLING_WEIGHTS
from models.training.samples import stream_samples

MAX_SCALE = 8
CROPS_PER_BATCH = 8


def read_held_out_rows(corpus_directory: Path, sample_count: int) -> Tensor:
    """Returns deterministic samples, or an empty tensor if the corpus has no held-out image."""
    if not any(
        list_ground_truths(corpus_directory / name, held_out=True) for name in SAMPLING_WEIGHTS
    ):
        return torch.empty(0)
    samples = stream_samples(corpus_directory, np.random.default_rng(0), MAX_SCALE, held_out=True)
    return convert_to_byte_rows(pack_samples(samples, sample_count))


@torch.no_grad()
def compute_psnr(network: Btc, batches: Iterable[Tensor], dtype: torch.dtype) -> Tensor:
    """Returns the PSNR in dB of each category's points, or NaN for a category without points."""
    totals = torch.zeros(len(CATEGORIES), 2)
    for rows in filter(len, batches):
        layout = create_layout(rows, network, dtype)
        colours = layout.predict_colours(network).clamp(0, 1)
        rms, _, point_count = compute_crop_errors(colours, layout.batch)
        sums = torch.stack([rms * point_count, point_count], 1)
        totals.index_add_(0, layout.batch.categories.cpu(), sums.cpu())
    return -20 * (totals[:, 0] / totals[:, 1]).log10()


def format_score_table(
    networks: dict[str, Btc], batches: tuple[Tensor, ...], dtype: torch.dtype
) -> str:
    """Returns a table with a column for each network and a row for each category."""
    scores = torch.stack(
        [compute_psnr(network, batches, dtype) for network in networks.values()], 1
    )
    lines = [f"{'held-out PSNR, dB':21}" + "".join(f"  {name:>5}" for name in networks)]
    for category, row in zip(CATEGORIES, scores, strict=True):
        if not row.isnan().any():
            cells = zip(row.tolist(), map(len, networks), strict=True)
            lines.append(
                f"{' '.join(category):21}"
                + "".join(f"  {psnr:{width}.2f}" for psnr, width in cells)
            )
    return "\n".join(lines)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("checkpoints", type=Path, nargs="+")
    parser.add_argument("--corpus", type=Path, default=Path("corpus"))
    parser.add_argument("--samples", type=int, default=2048, help="the number of crops to score")
    args = parser.parse_args()
    networks: dict[str, Btc] = {}
    for path in args.checkpoints:
        network, _ = load_checkpoint(path)
        if not isinstance(network, Btc):
            parser.error(f"expected a checkpoint of the btc method, got {path}")
        networks[str(path)] = network
    batches = torch.split(read_held_out_rows(args.corpus, args.samples), CROPS_PER_BATCH)
    print(format_score_table(networks, batches, torch.float32))


if __name__ == "__main__":
    main()
