"""What has to be in the environment before a server or worker imports its libraries."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tlink.runtime.temporary import temporary_folder


@contextmanager
def serving_environment(*, share_metrics: bool = False) -> Iterator[None]:
    """With `share_metrics`, metrics go on to the folder of the process that started this one."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its lines are not JSON, and may quote peers
    # Each core already has a call or a step of its own.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    tune_interpreter()
    if share_metrics and "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        yield
        return
    with temporary_folder("tlink-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
        yield


def tune_interpreter() -> None:
    """For a process whose threads serve short calls beside long ones."""
    # A thread gets the interpreter back only this long after asking. A short call asks hundreds of
    # times, so Python's 5 ms would make it wait seconds beside a long one.
    sys.setswitchinterval(0.0005)
    # Documents are many small objects with no cycles, and a search for some stops every thread.
    gc.set_threshold(50_000)


def metrics_folder() -> Path:
    """Where a server's processes count. It goes when the server does."""
    return Path(os.environ["PROMETHEUS_MULTIPROC_DIR"])
