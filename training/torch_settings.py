"""Sets torch up for training on a processor."""

import os

import torch

_SHAPES = "6000"


def set_up_torch(threads: int) -> None:
    # oneDNN compiles a kernel for each shape of matrix. Batches vary, so its caches of 1,024
    # overflow, and compiling again takes a third of the time. Each takes up to a megabyte.
    os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = os.environ["LRU_CACHE_CAPACITY"] = _SHAPES
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
