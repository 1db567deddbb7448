"""What has to be in the environment before a server or worker imports its libraries."""

import os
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
    if share_metrics and "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        yield
        return
    with temporary_folder("tlink-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
        yield


def metrics_folder() -> Path:
    """Where a server's processes count. It goes when the server does."""
    return Path(os.environ["PROMETHEUS_MULTIPROC_DIR"])
