"""Fills the templates in `templates/`, which extend `base.html`."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from tlink.runtime.files import write_file

_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, /, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(values)


def write_report(path: Path, template: str, /, **values: object) -> None:
    write_file(path, render(template, **values).encode())
