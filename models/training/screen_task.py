"""Trains several Btc networks on the same stream of samples."""

import argparse
from functools import cached_property, partial
from typing import cast

import torch
from torch import Tensor

from models.training.cuda_graph import Callback, capture_graph
from models.training.layouts import Layout, create_layout
from models.training.loss import ABSOLUTE_ERROR_WEIGHT, UNAMBIGUOUS_RECIPES, compute_loss
from models.training.network import Btc
from models.training.plan import TrainingJob
from models.training.pool import SampleChunks, SamplePool
from models.training.recipes import CATEGORIES
from models.training.samples import CROP_SIDE
from models.training.score import format_score_table, read_held_out_rows
from models.training.soap import Soap

DEFAULT_LEARNING_RATE = 1e-3
DEFAULT_POINT_COUNT = 32768
# About half of a crop's pixels are points.
POINTS_PER_CROP = CROP_SIDE**2 // 2
# The number of steps at learning rate 0 that estimate the gradient covariances.
CALIBRATION_STEP_COUNT = 16
HELD_OUT_BATCH_COUNT = 24


class NetworkTrainer:
    def __init__(self, job: TrainingJob, device: torch.device) -> None:
        self.network = cast(Btc, job.network)
        self.peak_learning_rate = job.learning_rate or DEFAULT_LEARNING_RATE
        self.optimiser = Soap(self.network.parameters())
        weights = job.loss_weights
        rms_weights = torch.tensor(
            [weights.get(source, 1.0) * weights.get(recipe, 1.0) for source, recipe in CATEGORIES]
        )
        has_absolute = torch.tensor([recipe in UNAMBIGUOUS_RECIPES for _, recipe in CATEGORIES])
        absolute_weights = ABSOLUTE_ERROR_WEIGHT * rms_weights * has_absolute
        self.category_weights = torch.stack([rms_weights, absolute_weights]).to(device)

    def train_batch(self, layout: Layout, rate_factor: Tensor) -> None:
        self.network.zero_grad()
        colours = layout.predict_colours(self.network)
        torch.autograd.backward(compute_loss(colours, layout.batch, self.category_weights))
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
        self.optimiser.apply_gradients(rate_factor * self.peak_learning_rate)


class ScreenTask:
    def __init__(self, jobs: list[TrainingJob], args: argparse.Namespace, seed: int) -> None:
        device = torch.device(args.device)
        self.trainers = {job.output_path.stem: NetworkTrainer(job, device) for job in jobs}
        self.networks = {name: trainer.network for name, trainer in self.trainers.items()}
        self.first_network = next(iter(self.networks.values()))
        configs = [network.config for network in self.networks.values()]
        sampling_configs = {
            (config.window, config.flat_range, config.largest_scale) for config in configs
        }
        if len(sampling_configs) > 1:
            raise ValueError(
                "expected the same (window, flat_range, largest_scale) for all networks, "
                f"got {sampling_configs}"
            )

        self.corpus_directory, self.device = args.corpus, device
        self.dtype = torch.bfloat16 if args.bfloat16 else torch.float32
        self.crop_count = max(1, (args.points or DEFAULT_POINT_COUNT) // POINTS_PER_CROP)
        # Each step adds half a batch to the pool, so each sample is used about twice.
        chunk_size = -(-self.crop_count // 2)
        chunks = SampleChunks(args.corpus, configs[0].largest_scale, chunk_size, seed)
        self.pool = SamplePool(chunks, args.loaders, device)
        # Tensors, so that a CUDA graph reads and updates them.
        self.rate_factor = torch.zeros((), device=device)
        self.point_count = torch.zeros((), dtype=torch.int64, device=device)
        self.step_count = 0
        self.train_batch = self.calibrate_optimisers()

    def create_branches(self) -> list[Callback]:
        """Samples a batch, and returns a callback for each network that trains it on that batch."""
        rows = self.pool.sample_rows(self.crop_count)
        decoded_count = self.crop_count * POINTS_PER_CROP
        layout = create_layout(rows, self.first_network, self.dtype, decoded_count)
        self.point_count.add_(layout.batch.weights.sum().long())
        return [
            partial(trainer.train_batch, layout, self.rate_factor)
            for trainer in self.trainers.values()
        ]

    def calibrate_optimisers(self) -> Callback:
        """Returns the callback that trains every network on one batch."""

        def run_branches_sequentially() -> None:
            for branch in self.create_branches():
                branch()

        for _ in range(CALIBRATION_STEP_COUNT):
            self.pool.receive_chunk()
        train_batch: Callback = run_branches_sequentially
        if self.device.type == "cuda":
            train_batch = capture_graph(self.create_branches, warm_up_count=3)
        for _ in range(CALIBRATION_STEP_COUNT):
            train_batch()
        for trainer in self.trainers.values():
            trainer.optimiser.initialise_bases()
        self.point_count.zero_()
        return train_batch

    def run_step(self, rate_factor: float) -> None:
        self.rate_factor.fill_(rate_factor)
        self.train_batch()
        self.pool.receive_chunk()
        self.step_count += 1
        # The eigenbases change fastest early in a run.
        if self.step_count % (50 if self.step_count < 1500 else 200) == 0:
            for trainer in self.trainers.values():
                trainer.optimiser.refresh_bases()

    def get_point_count(self) -> int:
        return int(self.point_count)

    @cached_property
    def held_out_rows(self) -> Tensor:
        sample_count = HELD_OUT_BATCH_COUNT * self.crop_count
        return read_held_out_rows(self.corpus_directory, sample_count).to(self.device)

    def format_scores(self) -> str:
        batches = torch.split(self.held_out_rows, self.crop_count)
        return format_score_table(self.networks, batches, self.dtype)
