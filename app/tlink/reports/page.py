"""Fills the templates in `templates/`, which extend `base.html`."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tlink.formats.outputs import check_replaceable
from tlink.runtime.files import write_file

_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Script(NamedTuple):
    """A script to put in a page, and the hash by which the page's security policy allows it."""

    source: Markup
    hash: str


def inline_script(*names: str) -> Script:
    """Scripts beside the templates, joined into one."""
    source = "".join((files(__package__) / "templates" / name).read_text("utf-8") for name in names)
    return Script(Markup(source), b64encode(sha256(source.encode()).digest()).decode())


def render(template: str, /, **values: object) -> str:
    """The text of a filled template."""
    return _ENVIRONMENT.get_template(template).render(values)


def write_report(path: Path, template: str, /, **values: object) -> None:
    """Fills a template into a file, which may replace only an output of tlink's."""
    check_replaceable(path)
    write_file(path, render(template, **values).encode())
