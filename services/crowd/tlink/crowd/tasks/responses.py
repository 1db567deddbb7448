"""A page as an HTTP response, with the headers that keep its link and its content private."""

from flask import Response

from tlink.crowd.tasks.wording import render
from tlink.runtime.errors import TlinkError

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def page(
    template: str, code: int = 200, problem: TlinkError | None = None, /, **values: object
) -> Response:
    """Fills a template. The `problem`, if there is one, is told at the top."""
    told = str(problem or "").replace("`", "").rstrip(".")
    return Response(render(template, problem=told, **values), code, HEADERS)


def message_page(code: int, title: str, advice: str) -> Response:
    """A page with only a title and a line of advice."""
    return page("error.html", code, title=title, advice=advice)
