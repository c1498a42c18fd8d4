"""A ring buffer of recent samples on the training device, which decorrelates the batches."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from models.training.samples import SAMPLE_DTYPE, Samples, stream_samples

# The buffer's capacity, in chunks.
CHUNK_COUNT = 1024
# The number of chunks that each loader prefetches, since the time per chunk varies.
PREFETCH_COUNT = 8


def pack_samples(samples: Iterator[np.void], sample_count: int) -> Samples:
    return np.fromiter(islice(samples, sample_count), SAMPLE_DTYPE, sample_count)


def convert_to_byte_rows(samples: Samples) -> Tensor:
    """Returns [samples, bytes], since PyTorch has no structured dtype."""
    return torch.from_numpy(samples.view(np.uint8).reshape(len(samples), -1))


class SampleChunks(IterableDataset[Samples]):
    def __init__(
        self, corpus_directory: Path, max_scale: float, chunk_size: int, seed: int
    ) -> None:
        self.corpus_directory, self.max_scale = corpus_directory, max_scale
        self.chunk_size, self.seed = chunk_size, seed

    def __iter__(self) -> Iterator[Samples]:
        worker = get_worker_info()
        rng = np.random.default_rng([self.seed, worker.id if worker else 0])
        samples = stream_samples(self.corpus_directory, rng, self.max_scale, held_out=False)
        while True:
            yield pack_samples(samples, self.chunk_size)


class SamplePool:
    def __init__(self, chunks: SampleChunks, loader_count: int, device: torch.device) -> None:
        # Arrays are sent through a pipe. Tensors need shared memory, which containers limit.
        loader = DataLoader(
            chunks,
            batch_size=None,
            num_workers=loader_count,
            collate_fn=np.asarray,
            prefetch_factor=PREFETCH_COUNT if loader_count else None,
        )
        self.chunks = iter(loader)
        shape = (CHUNK_COUNT * chunks.chunk_size, SAMPLE_DTYPE.itemsize)
        self.buffer = torch.empty(shape, dtype=torch.uint8, device=device)
        self.received_count = 0
        # A tensor, so that a CUDA graph reads its current value.
        self.filled_count = torch.zeros((), device=device)

    def receive_chunk(self) -> None:
        rows = convert_to_byte_rows(next(self.chunks))
        start = self.received_count % len(self.buffer)
        self.buffer[start : start + len(rows)].copy_(rows)
        self.received_count += len(rows)
        self.filled_count.fill_(min(self.received_count, len(self.buffer)))

    def sample_rows(self, row_count: int) -> Tensor:
        row_indices = torch.rand(row_count, device=self.buffer.device) * (self.filled_count - 0.01)
        return self.buffer[row_indices.long()]
