"""The owner's page: it shows a task and its campaign, and carries out the owner's forms."""

from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from flask import Response

from tlink.crowd.tasks.controls import Controls
from tlink.crowd.tasks.curve import curve_of
from tlink.crowd.tasks.responses import page
from tlink.crowd.tasks.service import Tasks
from tlink.protocols.campaigns import CampaignStatus, RoundStatus
from tlink.protocols.tasks import ItemOutcome, OwnerAction, Standing
from tlink.runtime.errors import InputError, TlinkError

if TYPE_CHECKING:
    from werkzeug.datastructures import MultiDict

_TIES_SHOWN = 100
_ANSWER_TO = "answer:"
_CONSEQUENCES = {
    "stop": "Their answers are discarded, and those items go out again at your cost.",
    "reinstate": "Their answers count again, and their misses on gold are forgiven.",
    "revoke": "Their link stops working. Their answers still count.",
    "retire": "It is asked no more, and every worker is marked afresh without it.",
    "invite": "They have a link already, which will stop working.",
    "partial": "The model learns from the answers so far, and the next round goes out.",
    "activate": "The server will annotate with it, for everyone.",
}


@dataclass(frozen=True)
class OwnerPage:
    """One request. Without `controls`, the page shows the task alone."""

    tasks: Tasks
    controls: Controls | None
    task: str
    form: "MultiDict[str, str]"

    def respond(self) -> Response:
        notice, link, problem, advancing = "", "", None, False
        try:
            if "action" in self.form:
                action, subject = self.form["action"], self.form.get("subject", "").strip()
                if "confirmed" not in self.form and self._is_weighty(action, subject):
                    return self._ask(action, subject)
                notice, link = self._act(action, subject)
            advancing = bool(self.controls and self.controls.is_advancing(self.task))
        except TlinkError as error:
            problem = error
        return self._show(problem, notice=notice, link=link, advancing=advancing)

    def _show(self, problem: TlinkError | None, **news: object) -> Response:
        campaign, absence = None, ""
        try:
            campaign = self.controls and self.controls.status(self.task)
        except TlinkError as error:
            absence = f"Money and rounds cannot be shown: {error}"
        ties = (
            result for result in self.tasks.results(self.task) if result.outcome is ItemOutcome.TIED
        )
        return page(
            "owner.html",
            400 if problem else 200,
            problem,
            campaign=campaign,
            absence=absence,
            curve=campaign and curve_of(campaign.rounds),
            status=campaign.task if campaign else self.tasks.status(self.task),
            ties=list(islice(ties, _TIES_SHOWN)),
            gold=self.tasks.gold(self.task),
            form=self.form,
            **news,
        )

    def _is_weighty(self, action: str, subject: str) -> bool:
        if action == "invite":
            return self._standing(subject) in (Standing.ACTIVE, Standing.STOPPED)
        return action in _CONSEQUENCES

    def _ask(self, action: str, subject: str) -> Response:
        chosen = self._round(subject) if action == "activate" else None
        return page(
            "confirm.html",
            action=action,
            subject=subject,
            consequence=_CONSEQUENCES[action],
            round=chosen,
            needs_token=bool(chosen and self._controls().needs_token),
        )

    def _act(self, action: str, subject: str) -> tuple[str, str]:
        """Says what was done, and gives any new link."""
        if action == "invite":
            link = self.tasks.invite(self.task, [subject])[subject]
            return f"Send {subject} this link, which is shown only once:", link
        if action in ("advance", "partial"):
            self._controls().advance(self.task, partial=action == "partial")
            is_done = not self._controls().is_advancing(self.task)
            return "The round has been trained on." if is_done else "", ""
        if action == "activate":
            number, token = self._round(subject).number, self.form.get("token", "")
            anyway = "anyway" in self.form
            chosen = self._controls().activate(self.task, number, token, anyway=anyway)
            return f"{chosen.model} is in service.", ""
        return self._review(action, subject), ""

    def _review(self, action: str, subject: str) -> str:
        if action == "settle":
            return self._settle()
        if action == "retire":
            self.tasks.review(self.task, OwnerAction.SETTLE, subject)
            return "The question is retired."
        if action not in (OwnerAction.STOP, OwnerAction.REINSTATE, OwnerAction.REVOKE):
            raise InputError("there is no such action")
        self.tasks.review(self.task, OwnerAction(action), subject)
        standing = self._standing(subject)
        if action == OwnerAction.REINSTATE:
            return f"{subject}'s answers count again" + (
                ", but they have no link." if standing is Standing.REVOKED else "."
            )
        return (
            f"{subject} is stopped."
            if action == OwnerAction.STOP
            else f"{subject} has no link now."
        )

    def _settle(self) -> str:
        """Every item that the form answers is settled, so that no choice on the page is lost."""
        answers = {
            name.removeprefix(_ANSWER_TO): labels
            for name in self.form
            if name.startswith(_ANSWER_TO)
            if (labels := [label for label in self.form.getlist(name) if label.strip()])
        }
        if not answers:
            raise InputError("choose an answer first. If no word is right, tick “None”")
        for item, labels in answers.items():
            self.tasks.review(self.task, OwnerAction.SETTLE, item, labels)
        return f"Answers saved: {len(answers)}."

    def _standing(self, name: str) -> Standing | None:
        workers = self.tasks.status(self.task, brief=True).workers
        return next((worker.standing for worker in workers if worker.name == name), None)

    def _round(self, number: str) -> RoundStatus:
        campaign: CampaignStatus | None = self._controls().status(self.task)
        for each in campaign.rounds if campaign else ():
            if str(each.number) == number and each.model:
                return each
        raise InputError("there is no such round")

    def _controls(self) -> Controls:
        if self.controls is None:
            raise InputError("this task belongs to no campaign")
        return self.controls
