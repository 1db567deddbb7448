"""The pages for annotators and for a task's owner, as a WSGI application."""

import logging
from itertools import islice

from flask import Flask, Response, request
from redis import RedisError
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException

from tlink.crowd.tasks.service import Tasks
from tlink.crowd.tasks.wording import highlighted, render
from tlink.protocols.tasks import NONE, Action, Kind, Outcome
from tlink.runtime.errors import InputError, NotFoundError, PreconditionError, TlinkError

MAX_FORM_BYTES = 64 << 10
_TIES_SHOWN = 100
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_ASSETS = {"css": "text/css", "js": "text/javascript"}

_log = logging.getLogger(__name__)


def make_app(tasks: Tasks) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES

    @app.route("/annotate/<task>/<token>", methods=["GET", "POST"])
    def annotate(task: str, token: str) -> Response:
        return _annotate(tasks, task, token)

    @app.route("/owner/<task>/<token>", methods=["GET", "POST"])
    def owner(task: str, token: str) -> Response:
        tasks.check_owner(task, token)
        return _owner(tasks, task)

    @app.get("/static/page.<any(css, js):suffix>")
    def asset(suffix: str) -> Response:
        headers = {**_HEADERS, "Cache-Control": "max-age=3600"}
        return Response(render(f"page.{suffix}"), headers=headers, mimetype=_ASSETS[suffix])

    @app.get("/")
    def home() -> Response:
        return _message(200, "tlink annotation", "Open the personal link that you were sent.")

    app.register_error_handler(Exception, _failure)
    return app


def _annotate(tasks: Tasks, task: str, token: str) -> Response:
    """An answer is met with the next item at once, which saves a redirect's round trip."""
    desk, form = tasks.desk, request.form
    try:
        if "undo" in form:
            turn = desk.undo(task, token, form["undo"])
        elif "ticket" in form:
            labels = form.getlist("answer")
            if missed := form.getlist("missed"):
                labels += highlighted(tasks.design(task).kind, missed)
            turn = desk.answer(task, token, form["ticket"], labels, form.get("reason", ""))
        else:
            turn = desk.turn(task, token)
    except InputError as error:
        return _page("annotate.html", 400, error, turn=desk.turn(task, token), form=form)
    except PreconditionError as error:
        return _page("annotate.html", 409, error, turn=desk.turn(task, token), form=MultiDict())
    return _page("annotate.html", turn=turn, form=MultiDict())


def _owner(tasks: Tasks, task: str) -> Response:
    links, problem = {}, None
    try:
        links = _act(tasks, task) if request.method == "POST" else {}
    except TlinkError as error:
        problem = error
    ties = (result for result in tasks.results(task) if result.outcome is Outcome.TIED)
    return _page(
        "owner.html",
        400 if problem else 200,
        problem,
        status=tasks.status(task),
        ties=list(islice(ties, _TIES_SHOWN)),
        gold=tasks.gold(task),
        links=links,
    )


def _act(tasks: Tasks, task: str) -> dict[str, str]:
    """Carries out the owner's form, and gives any new invitation."""
    action, subject = request.form["action"], request.form["subject"]
    if action == "invite":
        return tasks.invite(task, [subject])
    if action == "retire":
        tasks.review(task, Action.SETTLE, subject)
    elif action in list(Action):
        nothing_ticked = [] if tasks.design(task).kind is Kind.RELATIONS else [NONE]
        labels = request.form.getlist("answer") or nothing_ticked
        tasks.review(task, Action(action), subject, labels)
    else:
        raise InputError("there is no such action")
    return {}


def _failure(error: Exception) -> Response:
    if isinstance(error, NotFoundError):
        return _message(404, "This link does not work", "Ask whoever sent it for a new one.")
    if isinstance(error, HTTPException):
        return _message(error.code or 400, error.name, "Open the link that you were sent.")
    if isinstance(error, RedisError):
        advice = "Your last answer may not be saved yet. Reload this page in a moment."
        return _message(503, "The store cannot be reached", advice)
    # Flask's own report would name the path, which is a secret.
    _log.error("a page failed", exc_info=error)
    return _message(500, "Something went wrong", "Reload this page in a moment.")


def _message(code: int, title: str, advice: str) -> Response:
    return _page("error.html", code, title=title, advice=advice)


def _page(
    template: str, code: int = 200, problem: TlinkError | None = None, /, **values: object
) -> Response:
    return Response(render(template, problem=str(problem or ""), **values), code, _HEADERS)
