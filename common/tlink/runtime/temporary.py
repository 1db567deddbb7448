"""A server's temporary folders, which last as long as it does and no longer."""

import fcntl
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tlink.runtime.errors import PreconditionError


@contextmanager
def temporary_folder(prefix: str) -> Iterator[Path]:
    """A private folder that is removed when the block ends, or this process does, even killed."""
    folder = tempfile.mkdtemp(prefix=prefix)
    # The shell reads until nobody holds the pipe.
    sweeper = ["sh", "-c", 'read _; rm -rf -- "$0"', folder]
    with subprocess.Popen(sweeper, stdin=subprocess.PIPE, start_new_session=True) as shell:
        handle = os.open(folder, os.O_RDONLY)
        fcntl.flock(handle, fcntl.LOCK_SH)  # systemd-tmpfiles leaves a locked folder alone
        try:
            yield Path(folder)
        finally:
            os.close(handle)
            shell.communicate(b"\n")  # a fork of this process may still hold the pipe


def keep_folder(folder: Path) -> None:
    """Makes a temporary folder again, if something has cleaned it away."""
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise PreconditionError(f"another user has taken {folder}: start tlink again")
