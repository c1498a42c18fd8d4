"""Replays a training step as one CUDA graph, which avoids launching each small kernel."""

from collections.abc import Callable

import torch
from torch.cuda import Stream

Callback = Callable[[], None]
# The constructor has no type annotations.
create_stream: Callable[[], Stream] = Stream


def run_on_streams(callbacks: list[Callback], streams: list[Stream]) -> None:
    """Runs each callback on its own stream, forking from and joining the current stream."""
    current_stream = torch.cuda.current_stream()
    for callback, stream in zip(callbacks, streams, strict=True):
        stream.wait_stream(current_stream)
        with torch.cuda.stream(stream):
            callback()
    for stream in streams:
        current_stream.wait_stream(stream)


def capture_graph(create_branches: Callable[[], list[Callback]], warm_up_count: int) -> Callback:
    """Returns a callback that replays create_branches and then its branches, concurrently.

    The step first runs eagerly warm_up_count times, so that the libraries select their kernels.
    """
    streams: list[Stream] = []

    def run_step() -> None:
        branches = create_branches()
        streams.extend(create_stream() for _ in branches[len(streams) :])
        run_on_streams(branches, streams)

    # PyTorch requires that the steps before a capture run on a side stream.
    torch.cuda.synchronize()
    with torch.cuda.stream(create_stream()):
        for _ in range(warm_up_count):
            run_step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        run_step()
    return graph.replay
