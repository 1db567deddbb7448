"""Lay the manual's site out as the repository is, so that one relative link works in both.

MkDocs reads only docs/, but the manual also has pages beside the code that they describe.
"""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parent.parent
PATTERNS = (
    "*.md",
    "docs/**/*.*",
    "benchmarks/README.md",
    "training/**/*.md",
    "examples/*.py",
    "examples/node/*.js",
)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = [path.relative_to(ROOT) for pattern in PATTERNS for path in ROOT.glob(pattern)]
    manual = [File(str(path), str(ROOT), config.site_dir, False) for path in paths]
    return Files(theme + manual)
