"""Trains the paper's network as published: batches of 16 patches, L1 loss and Adam."""

import argparse
from itertools import islice
from statistics import mean

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from models.training.corpus import is_held_out
from models.training.paper.patches import QUERY_COUNT, PatchBatch, PatchStream, find_screenshots
from models.training.plan import TrainingJob

DEFAULT_LEARNING_RATE = 1e-4
DEFAULT_PATCH_COUNT = 16
HELD_OUT_PATCH_COUNT = 16


class PaperTask:
    def __init__(self, job: TrainingJob, args: argparse.Namespace, seed: int) -> None:
        self.network = job.network
        self.peak_learning_rate = job.learning_rate or DEFAULT_LEARNING_RATE
        self.device, self.is_bfloat16 = torch.device(args.device), args.bfloat16
        paths = find_screenshots(args.corpus)
        training_paths = [path for path in paths if not is_held_out(path)] or paths
        self.held_out_paths = sorted(set(paths) - set(training_paths))
        patch_count = max(1, args.points // QUERY_COUNT) if args.points else DEFAULT_PATCH_COUNT
        stream = PatchStream(training_paths, patch_count, seed)
        self.batches = iter(DataLoader(stream, batch_size=None, num_workers=args.loaders))
        self.optimiser = torch.optim.Adam(self.network.parameters())
        self.point_count = 0

    def predict_colours(self, batch: PatchBatch) -> tuple[Tensor, Tensor]:
        """Returns the prediction and its targets."""
        *inputs, targets = (tensor.to(self.device, non_blocking=True) for tensor in batch)
        with torch.autocast(self.device.type, torch.bfloat16, self.is_bfloat16):
            return self.network(*inputs), targets

    def run_step(self, rate_factor: float) -> None:
        colours, targets = self.predict_colours(next(self.batches))
        self.optimiser.zero_grad()
        torch.autograd.backward((colours - targets).abs().mean())
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1, error_if_nonfinite=True)
        self.optimiser.param_groups[0]["lr"] = rate_factor * self.peak_learning_rate
        self.optimiser.step()
        self.point_count += len(targets)

    def get_point_count(self) -> int:
        return self.point_count

    @torch.no_grad()
    def format_scores(self) -> str:
        if not self.held_out_paths:
            return "no held-out screenshots"
        patches = islice(PatchStream(self.held_out_paths, 1, 0), HELD_OUT_PATCH_COUNT)
        psnr = mean(
            float(-10 * ((colours.clamp(0, 1) - targets).square().mean() + 1e-6).log10())
            for colours, targets in map(self.predict_colours, patches)
        )
        return f"held-out PSNR {psnr:.2f} dB"
