"""The review page's HTTP: one person's browser, on the same machine, with a secret link."""

import errno
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar
from urllib.parse import quote

import msgspec
from flask import Flask, Response, abort, request
from msgspec import Meta, Struct
from werkzeug.exceptions import HTTPException

from tlink.chronology.review.session import Request
from tlink.reviewing.desk import ReviewDesk
from tlink.runtime.errors import InputError, NotFoundError, PreconditionError, TlinkError
from tlink.runtime.web import serving_app
from tlink.views.exports import EXPORTS

MAX_REQUEST_BYTES = 16 << 20
_LOOPBACK = "127.0.0.1"
_OWN_NAMES = (_LOOPBACK, "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page holds the rest of its policy
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, a browser would not name its origin
    "X-Content-Type-Options": "nosniff",
}
_PAGE_SUFFIXES = {"html": ".html", "cited": ".cited.html"}

Body = TypeVar("Body")
_log = logging.getLogger(__name__)


class _Export(Struct, forbid_unknown_fields=True):
    format: str
    ids: list[str]
    note: Annotated[str, Meta(max_length=2000)] = ""


@contextmanager
def serving_review(desk: ReviewDesk, port: int) -> Iterator[str]:
    """Gives the secret link. With port 0, any free one is used."""
    secret = secrets.token_urlsafe(24)
    app = _make_app(desk, secret)
    with serving_app(app, _LOOPBACK, port, _refusal, threads=4, max_bytes=MAX_REQUEST_BYTES) as own:
        yield f"http://{_LOOPBACK}:{own}/{secret}/"


def _refusal(cause: str) -> PreconditionError:
    return PreconditionError(f"cannot serve the review on {cause}: choose another `port`")


def _make_app(desk: ReviewDesk, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)

    @app.before_request
    def guard() -> None:
        # Another site can reach this port through a name of its own, or by sending a form to it.
        if request.host.partition(":")[0] not in _OWN_NAMES:
            abort(403, "The review is served only to this machine's own address.")
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "The review takes no requests from other sites.")
        given = request.path.split("/")[1]
        if not secrets.compare_digest(given.encode(), secret.encode()):
            abort(404, "Open the link that `tlink review` printed. Each start makes a new one.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/<_>/")
    def page(_: str) -> Response:
        return Response(desk.page, mimetype="text/html")

    @app.get("/<_>/state")
    def state(_: str) -> Response:
        return _json(desk.state())

    @app.post("/<_>/decide")
    def decide(_: str) -> Response:
        decision, moved = desk.decide(_body(Request))
        done = {"id": decision.id, "words": decision.describe(), "moved": [e.id for e in moved]}
        return _json(desk.state() | {"done": done})

    @app.post("/<_>/export")
    def export(_: str) -> Response:
        asked = _body(_Export)
        content, warnings = desk.export(asked.format, asked.ids, asked.note)
        suffix = _PAGE_SUFFIXES.get(asked.format) or EXPORTS[asked.format].suffix
        headers = {"X-File-Name": f"chronology{suffix}", "X-Omitted": quote("; ".join(warnings))}
        return Response(content, headers=headers, mimetype="application/octet-stream")

    app.register_error_handler(Exception, _failure)
    return app


def _body(kind: type[Body]) -> Body:
    if not request.is_json:
        abort(415, "The request must be JSON.")
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(str(error).partition(" - at `")[0]) from error


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _failure(error: Exception) -> Response:
    """Plain words, which the page shows as they are."""
    if isinstance(error, HTTPException):
        status, words = error.code or 500, error.description or error.name
    elif isinstance(error, TlinkError):
        status, words = 404 if isinstance(error, NotFoundError) else 400, str(error)
    elif isinstance(error, OSError):
        status = 507 if error.errno == errno.ENOSPC else 500
        words = f"the review file cannot be used: {error.strerror}"
    else:
        _log.exception("the review page failed")
        status, words = 500, "tlink failed; the terminal that runs it says why"
    return Response(words, status, mimetype="text/plain")
