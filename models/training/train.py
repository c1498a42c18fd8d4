"""Trains networks for a given duration, from random weights or a checkpoint.

python -m models.training.train models/training/configs/shipped.toml --minutes 60 -o runs
python -m models.training.train models/training/configs/quality.toml --minutes 60 -o runs/new.pt
python -m models.training.train models/quality/weights.pt --minutes 60 -o runs/more.pt
"""

import argparse
import time
from itertools import count
from pathlib import Path
from typing import Protocol

import torch

from models.training.arguments import create_parser
from models.training.checkpoint import save_checkpoint
from models.training.network import Btc
from models.training.paper.task import PaperTask
from models.training.plan import TrainingJob, read_jobs
from models.training.screen_task import ScreenTask

WARM_UP_STEP_COUNT = 200
MAX_REPORT_COUNT = 20
MIN_SECONDS_PER_REPORT = 60


class Task(Protocol):
    """A method's batches, loss and optimiser."""

    def run_step(self, rate_factor: float) -> None: ...

    def get_point_count(self) -> int: ...

    def format_scores(self) -> str: ...


def create_task(jobs: list[TrainingJob], args: argparse.Namespace) -> Task:
    # The seed depends on points_seen, so that a resumed run gets new samples.
    seed = jobs[0].points_seen + 1
    if all(isinstance(job.network, Btc) for job in jobs):
        return ScreenTask(jobs, args, seed)
    if len(jobs) > 1:
        raise ValueError(f"expected 1 network for method rdn-btc, got {len(jobs)} in {args.start}")
    return PaperTask(jobs[0], args, seed)


def train_networks(jobs: list[TrainingJob], task: Task, duration_seconds: float) -> None:
    """Decays the learning rate linearly with elapsed time, to 0 at duration_seconds."""
    start_time, progress, report_count = time.monotonic(), 0.0, 0
    total_report_count = max(1, min(MAX_REPORT_COUNT, duration_seconds // MIN_SECONDS_PER_REPORT))
    for step in count(1):
        task.run_step(min(1, step / WARM_UP_STEP_COUNT) * (1 - progress))
        progress = min(1, (time.monotonic() - start_time) / duration_seconds)
        if int(progress * total_report_count) > report_count:
            report_count, point_count = int(progress * total_report_count), task.get_point_count()
            for job in jobs:
                save_checkpoint(job.output_path, job.network, job.points_seen + point_count)
            print(f"{progress:.0%}: {step} steps, {point_count / 1e6:.0f} M points")
            print(task.format_scores(), flush=True)
        if progress == 1:
            return


def parse_arguments() -> argparse.Namespace:
    parser = create_parser(__doc__)
    parser.add_argument(
        "start", type=Path, help="a plan or a config (.toml), or a checkpoint to resume (.pt)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="the checkpoint; for a plan, a directory"
    )
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument(
        "--corpus", type=Path, default=Path("corpus"), help="for paper.toml, any screenshots"
    )
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--rate", type=float, help="the peak learning rate")
    parser.add_argument("--points", type=int, help="the batch size, in input pixels")
    parser.add_argument(
        "--loaders", type=int, default=0, help="the number of data loader processes"
    )
    parser.add_argument(
        "--bfloat16",
        action="store_true",
        help="use mixed precision, which is faster on hardware with bfloat16",
    )
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    try:
        jobs = read_jobs(args)
        for job in jobs:
            job.network.to(args.device)
        task = create_task(jobs, args)
    except (ValueError, FileNotFoundError) as error:
        raise SystemExit(str(error)) from error
    train_networks(jobs, task, 60 * args.minutes)


if __name__ == "__main__":
    main()
