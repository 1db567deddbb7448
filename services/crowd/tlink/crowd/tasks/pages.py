"""The pages for annotators and for a task's owner, as a WSGI application."""

import logging

from flask import Flask, Response, request
from redis import RedisError
from werkzeug.exceptions import HTTPException

from tlink.crowd.tasks.controls import Controls
from tlink.crowd.tasks.owner_page import OwnerPage
from tlink.crowd.tasks.responses import HEADERS, message_page, page
from tlink.crowd.tasks.service import Tasks
from tlink.crowd.tasks.study import check_participant
from tlink.crowd.tasks.wording import highlighted_words, render
from tlink.protocols.tasks import Turn
from tlink.runtime.errors import InputError, NotFoundError, PreconditionError

MAX_FORM_BYTES = 64 << 10
_ASSETS = {"css": "text/css", "js": "text/javascript"}

_log = logging.getLogger(__name__)


def make_app(tasks: Tasks, controls: Controls | None = None) -> Flask:
    """The application that serves annotators, owners and studies."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES

    @app.route("/annotate/<task>/<token>", methods=["GET", "POST"])
    def annotate(task: str, token: str) -> Response:
        return _annotate(tasks, task, token)

    @app.route("/owner/<task>/<token>", methods=["GET", "POST"])
    def owner(task: str, token: str) -> Response:
        tasks.check_owner(task, token)
        return OwnerPage(tasks, controls, task, request.form).respond()

    @app.route("/study/<task>/<token>", methods=["GET", "POST"])
    def study(task: str, token: str) -> Response:
        return _study(tasks, task, token)

    @app.get("/static/page.<any(css, js):suffix>")
    def asset(suffix: str) -> Response:
        headers = {**HEADERS, "Cache-Control": "max-age=600"}
        return Response(render(f"page.{suffix}"), headers=headers, mimetype=_ASSETS[suffix])

    @app.get("/")
    def home() -> Response:
        return message_page(200, "tlink annotation", "Open the personal link that you were sent.")

    app.register_error_handler(Exception, _failure)
    return app


def _annotate(tasks: Tasks, task: str, token: str) -> Response:
    """An answer is met with the next item at once, which saves a redirect's round trip."""
    desk, form = tasks.desk, request.form
    labels, missed, reason = form.getlist("answer"), form.getlist("missed"), form.get("reason", "")
    try:
        if "undo" in form:
            turn = desk.undo(task, token, form["undo"])
        elif "ticket" in form:
            turn = desk.answer(task, token, form["ticket"], labels, reason, missed)
        else:
            turn = desk.turn(task, token)
    except InputError as error:
        draft = {"ticked": labels, "missed": missed, "reason": reason}
        return page("annotate.html", 400, error, turn=desk.turn(task, token), **draft)
    except PreconditionError as error:
        return _turn_page(desk.turn(task, token), error)
    return _turn_page(turn)


def _turn_page(turn: Turn, problem: PreconditionError | None = None) -> Response:
    """An answer that was taken back is filled in again, so that only its fault need be mended."""
    missed = highlighted_words(turn.item, turn.undone) if turn.item and turn.undone else []
    draft = {"ticked": turn.undone, "missed": missed, "reason": turn.undone_reason}
    return page("annotate.html", 409 if problem else 200, problem, turn=turn, **draft)


def _study(tasks: Tasks, task: str, token: str) -> Response:
    """A place is taken by pressing Start, so that a link's preview takes none."""
    terms = tasks.study_terms(task, token)
    participant = request.args.get(terms.parameter, "").strip()
    try:
        if request.method == "GET":
            check_participant(terms, participant)
            return page("study.html", study=terms, design=tasks.design(task))
        own = tasks.join(task, token, participant)
    except (InputError, PreconditionError) as error:
        advice = "Please go back to the site that sent you, and return the study there."
        code = 400 if isinstance(error, InputError) else 409
        return page("error.html", code, error, title="You cannot take part", advice=advice)
    return Response(status=303, headers={**HEADERS, "Location": f"../../annotate/{task}/{own}"})


def _failure(error: Exception) -> Response:
    if isinstance(error, NotFoundError):
        return message_page(404, "This link does not work", "Ask whoever sent it for a new one.")
    if isinstance(error, HTTPException):
        return message_page(error.code or 400, error.name, "Open the link that you were sent.")
    if isinstance(error, RedisError):
        advice = "Your last answer may not be saved yet. Reload this page in a moment."
        return message_page(503, "The store cannot be reached", advice)
    # Flask's own report would name the path, which is a secret.
    _log.error("a page failed", exc_info=error)
    return message_page(500, "Something went wrong", "Reload this page in a moment.")
