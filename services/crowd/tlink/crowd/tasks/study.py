"""A study's one link, by which strangers become workers. Each step returns the facts to record."""

import hmac

from tlink.crowd.tasks import facts, owner
from tlink.crowd.tasks.members import CrowdWorker
from tlink.crowd.tasks.state import TaskState
from tlink.protocols.studies import PARTICIPANT_PREFIX, PLAIN_WORD, Study
from tlink.protocols.tasks import WorkerRole
from tlink.runtime.errors import InputError, NotFoundError, PreconditionError


def advertise(state: TaskState, study: Study | None, token: str) -> list[facts.Advertised]:
    """Opens a study under the token; changes an open one's terms; or, with None, closes it."""
    if study:
        return [facts.Advertised(study, state.study_token_hash or owner.token_hash(token))]
    return [facts.Advertised(state.study, None)] if state.study else []


def terms(state: TaskState, token: str) -> Study:
    """The terms of the open study that has this token."""
    if state.study is None or state.study_token_hash != owner.token_hash(token):
        raise NotFoundError("this study is closed, or the link is not its link")
    return state.study


def personal_token(token: str, participant: str) -> str:
    """A participant's own token.

    The same on each visit, so that a participant who comes back goes on where they were.
    """
    return hmac.new(token.encode(), participant.encode(), "sha256").hexdigest()[:32]


def check_participant(study: Study, participant: str) -> None:
    """Refuses a missing id, or a placeholder that the recruiting site did not fill in."""
    if not PLAIN_WORD.fullmatch(participant):
        raise InputError(f"the link has no participant's id in its {study.parameter}")


def join(state: TaskState, token: str, participant: str) -> list[facts.Fact]:
    """Gives a newcomer a place, if there is one and there is work for them."""
    study, name = terms(state, token), PARTICIPANT_PREFIX + participant
    check_participant(study, participant)
    own = personal_token(token, participant)
    if known := state.workers.get(name):
        if known.token_hash is None:
            raise PreconditionError("your place in this study has been withdrawn")
        if known.token_hash == owner.token_hash(own):
            return []
    elif participant_count(state) >= study.people:
        raise PreconditionError("this study is full")
    elif not (state.affords(1) and any(entry.room > 0 for entry in state.queue)):
        raise PreconditionError("this study has no items left at the moment")
    return owner.invite(state, {name: own}, WorkerRole.PARTICIPANT)


def participant_count(state: TaskState) -> int:
    """How many people have joined the study."""
    return sum(worker.role is WorkerRole.PARTICIPANT for worker in state.workers.values())


def has_places(state: TaskState) -> bool:
    """Whether a study is open and not yet full."""
    return bool(
        state.study and state.study_token_hash and participant_count(state) < state.study.people
    )


def is_at_cap(state: TaskState, worker: CrowdWorker) -> bool:
    """Whether it is a participant who has given all the answers that they may."""
    is_participant = worker.role is WorkerRole.PARTICIPANT
    return bool(is_participant and state.study and len(worker.entries) >= state.study.items)
