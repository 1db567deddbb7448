"""MkDocs hooks: which files make the manual's site, and which names its Python reference."""

import re
from importlib import import_module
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
    """Lay the site out as the repository is, so that one relative link works in both."""
    theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = [path.relative_to(ROOT) for pattern in PATTERNS for path in ROOT.glob(pattern)]
    manual = [File(str(path), str(ROOT), config.site_dir, False) for path in paths]
    return Files(theme + manual)


def on_page_markdown(markdown: str, **_: object) -> str:
    """Expand `::: module.*` into the module's names. mkdocstrings cannot list lazy imports."""

    def each_name(line: re.Match[str]) -> str:
        names = sorted(import_module(line[1]).__all__, key=lambda name: (name[0].isupper(), name))
        return "\n\n".join(f"::: {line[1]}.{name}" for name in names)

    return re.sub(r"(?m)^::: ([\w.]+)\.\*$", each_name, markdown)
