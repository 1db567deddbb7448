"""A task's progress and its aggregated answers."""

from collections import Counter
from dataclasses import dataclass, replace

from tlink.crowd.judgments import collect
from tlink.crowd.scoring import score
from tlink.crowd.tasks.rules import is_right
from tlink.crowd.tasks.state import TaskState
from tlink.crowd.tasks.study import has_places, is_at_cap
from tlink.protocols import scores
from tlink.protocols.items import BAD_SENTENCE, NONE, Answer, Item, ItemSpan, Kind
from tlink.protocols.tasks import (
    GoldStatus,
    ItemJudgment,
    ItemOutcome,
    ItemResult,
    Standing,
    TaskStatus,
    WorkerStatus,
)

_SUSPECT_GOLD_MISSES = 3


@dataclass(frozen=True, slots=True)
class Ballot:
    """A copy of what aggregation needs of an item, so that annotators need not wait for it."""

    item: Item
    answers: dict[str, Answer]
    is_open: bool
    settled: Answer
    by_model: int


def ballots(state: TaskState) -> list[Ballot]:
    """The kept answers to each item that is not gold."""
    return [
        Ballot(entry.item, kept, bool(entry.wanted), entry.settled, len(state.models & kept.keys()))
        for entry in state.entries.values()
        if not entry.is_gold
        for kept in [state.kept(entry)]
    ]


def aggregate(kind: Kind, cast: list[Ballot]) -> list[ItemResult]:
    """Aggregates choices by majority, as Ng & Kan do, and spans by CrowdTruth, as Inel & Aroyo."""
    return _results(cast, _score(cast, "crowdtruth" if kind.is_ticked else "majority"))


def _score(cast: list[Ballot], method: str) -> scores.Scores:
    votes = collect(
        scores.Judgment(ballot.item.id, worker, answer)
        for ballot in cast
        for worker, answer in ballot.answers.items()
    )
    return score(votes, scores.Options(method))


def _results(cast: list[Ballot], scored: scores.Scores) -> list[ItemResult]:
    units = {unit.id: unit for unit in scored.units}
    return [_result(ballot, units.get(ballot.item.id)) for ballot in cast]


def _result(ballot: Ballot, unit: scores.UnitScore | None) -> ItemResult:
    item = ballot.item
    shares = dict.fromkeys(ballot.settled, 1.0) or (unit.scores if unit else {})
    answer: Answer
    if item.event:
        answer = ballot.settled or ((unit.label,) if unit and unit.label and not unit.tied else ())
    else:
        spans = sorted({*item.candidates, *map(ItemSpan.from_label, shares.keys() - {NONE})})
        shares = {label: shares.get(label, 0.0) for label in (*(s.label for s in spans), NONE)}
        answer = tuple(label for label, share in shares.items() if share > 0.5)
    if ballot.is_open:
        outcome = ItemOutcome.OPEN
    elif answer == (BAD_SENTENCE,):
        outcome = ItemOutcome.BAD
    elif ballot.settled:
        outcome = ItemOutcome.SETTLED
    else:
        outcome = ItemOutcome.DECIDED if answer else ItemOutcome.TIED
    return ItemResult(item, outcome, len(ballot.answers), answer, shares, ballot.by_model)


def judgments(state: TaskState) -> list[ItemJudgment]:
    """Every answer to an item that is not gold, discarded ones included."""
    return [
        ItemJudgment(
            fact.item,
            name,
            fact.answer,
            fact.reason,
            state.workers[name].stopped,
            entry.item.words_of(fact.answer),
            by_model=name in state.models,
        )
        for entry in state.entries.values()
        if not entry.is_gold
        for name, fact in entry.judged.items()
    ]


def gold(state: TaskState) -> list[GoldStatus]:
    """How each gold question has fared, the most missed first."""
    found = []
    for entry in state.gold:
        misses = [not is_right(entry.item, fact.answer) for fact in entry.judged.values()]
        found.append(GoldStatus(entry.item, len(misses), sum(misses) if entry.item.gold else 0))
    return sorted(found, key=lambda question: (-question.missed, -question.answered))


def brief_status(name: str, state: TaskState) -> TaskStatus:
    """The task's counts and warnings, without what takes an aggregation."""
    workers = state.workers.values()
    people = [worker for worker in workers if not worker.is_model]
    repeats = [state.entries[repeat.item].is_gold for repeat in state.repeats.values()]
    on_gold = sum(len(worker.gold) for worker in people) + repeats.count(True)
    discarded = sum(len(w.entries) - len(w.gold) for w in people if w.stopped)
    discarded += repeats.count(False)
    again = Counter(repeat.worker for repeat in state.repeats.values())
    return TaskStatus(
        name,
        state.design,
        items=len(state.entries) - len(state.gold),
        open=len(state.queue),
        tied=0,
        bad=0,
        wanted=state.wanted,
        paid=state.paid,
        kept=state.paid - on_gold - discarded,
        discarded=discarded,
        gold=on_gold,
        finished=state.is_finished,
        quota=state.quota,
        workers=tuple(
            WorkerStatus(
                w.name,
                w.standing,
                len(w.entries) + again[w.name],
                w.gold_answered,
                w.gold_missed,
                role=w.role,
            )
            for w in workers
        ),
        warnings=(*_stalls(state), *_gold_doubts(state)),
        awaited=state.awaited,
        by_model=sum(len(worker.entries) for worker in workers if worker.is_model),
        study=state.study if state.study_token_hash else None,
    )


def full_status(brief: TaskStatus, cast: list[Ballot]) -> TaskStatus:
    """Adds the ties, the agreement and the workers' qualities to a brief status."""
    kind, scored = brief.design.kind, _score(cast, "crowdtruth")
    results = _results(cast, scored) if kind.is_ticked else aggregate(kind, cast)
    outcomes = [result.outcome for result in results]
    qualities = {worker.id: worker.quality for worker in scored.workers}
    return replace(
        brief,
        tied=outcomes.count(ItemOutcome.TIED),
        bad=outcomes.count(ItemOutcome.BAD),
        agreement=scored.agreement.pairwise,
        alpha=scored.agreement.alpha,
        workers=tuple(replace(w, quality=qualities.get(w.name)) for w in brief.workers),
    )


def describe_awaited(state: TaskState) -> str:
    """Says how many judgments are out on a platform, and what to do about them."""
    return (
        f"{state.awaited:,} judgments are awaited from a platform: `collect` them or, if no more "
        "will come, `recall` them."
    )


def _stalls(state: TaskState) -> list[str]:
    if state.awaited:
        return [describe_awaited(state)]
    if not state.queue:
        return []
    if state.is_spent:
        return [f"The budget is spent, with {len(state.queue):,} items short of judgments."]
    if has_places(state):
        return []
    people = [worker for worker in state.workers.values() if worker.invited and not worker.is_model]
    if not people:
        return ["Nobody is invited: invite annotators, or send the open items to a platform."]
    team = {w.name for w in people if w.standing is Standing.ACTIVE and not is_at_cap(state, w)}
    shortfalls = [e.wanted - len(team) + len(e.judged.keys() & team) for e in state.queue]
    if stuck := sum(shortfall > 0 for shortfall in shortfalls):
        return [
            f"Too few workers remain: {stuck:,} items cannot be finished by the {len(team)} "
            f"active. Invite {max(shortfalls)} more, or reinstate someone."
        ]
    return []


def _gold_doubts(state: TaskState) -> list[str]:
    if not any(entry.item.gold for entry in state.gold):
        return ["There are no gold questions, so nobody is screened."]
    return [
        f"Gold question {question.item.id} was missed by {question.missed} of "
        f"{question.answered}: check its answer."
        for question in gold(state)
        if question.missed >= max(_SUSPECT_GOLD_MISSES, 0.75 * question.answered)
    ]
