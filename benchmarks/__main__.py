"""Run every benchmark in turn, or the named ones. README.md has their methods and figures."""

import argparse
import pkgutil
import subprocess
import sys
from pathlib import Path

SHARED = {"__main__", "commands", "genres", "news", "tables"}

names = [m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name not in SHARED]
options = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
options.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
failed = []
for name in options.parse_args().names or names:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
if failed:
    sys.exit(f"These did not finish: {', '.join(failed)}")
