"""Marks that disagree with each other, or with TimeML's guidelines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from tlink.crowd.audit.marked import EVENT, TIME, AuditedSentence
from tlink.crowd.audit.time_values import fault_in
from tlink.crowd.audit.usage import Use
from tlink.document import Time
from tlink.protocols.audit import Finding, Place, Problem


def type_conflicts(sentences: Sequence[AuditedSentence]) -> Iterator[Finding]:
    """Events whose text is elsewhere a time or, as in "election day", a word of one."""
    events, wholes, parts = (defaultdict[str, list[Use]](list) for _ in range(3))
    for sentence in sentences:
        for kind, uses in ((EVENT, events), (TIME, wholes)):
            for words, _ in sentence.marks[kind]:
                text = " ".join(sentence.tokens[words.start : words.stop])
                uses[text].append(Use(sentence, words))
        for words, _ in sentence.marks[TIME]:
            for word in words:
                if (pos := sentence.pos[word]) not in ("IN", "DT"):
                    parts[f"{sentence.tokens[word]} {pos}"].append(Use(sentence, words))
    conflicts = []
    for text, as_event in events.items():
        # "To last" is no rival of "last week", so a word of a time must be the same part of speech.
        rivals = {f"{text} {use.sentence.pos[use.words[0]]}": use for use in reversed(as_event)}
        shared = [key for key in rivals if key in parts]
        if as_time := wholes.get(text) or [use for key in shared for use in parts[key]]:
            event, time = rivals[shared[0]] if shared else as_event[0], as_time[0]
            role = "a time" if text in wholes else "part of a time"
            detail = f"uses as an event: {len(as_event):,}; as {role}: {len(as_time):,}"
            places = [
                event.sentence.place(event.words, EVENT),
                time.sentence.place(time.words, TIME),
            ]
            conflicts.append(Finding("type-conflict", text, detail, places))
    return iter(sorted(conflicts, key=lambda finding: (finding.text not in wholes, finding.text)))


def guideline_faults(sentence: AuditedSentence) -> Iterator[Finding]:
    """An event is one word and no numeral, and mentions do not overlap."""
    for words, event in sentence.marks[EVENT]:
        tags = {sentence.pos[word] for word in words}
        if tags & {"CD", "$"} and not tags & {"VB"} and sentence.pos[words[-1]] != "NN":
            detail = "an amount is not an event"
            yield Finding("numeral-event", event.text, detail, [sentence.place(words, EVENT)])
        if len(event.text.split()) > 1:
            detail = "only an event's head word is to be marked"
            yield Finding("multi-word-event", event.text, detail, [sentence.place(words, EVENT)])
    marks = [(mark, kind) for kind, marks in sentence.marks.items() for mark in marks]
    ordered = sorted(marks, key=lambda item: item[0].mention.start)
    for (first, first_kind), (second, second_kind) in pairwise(ordered):
        if second.mention.start < first.mention.end:
            places = [
                sentence.place(second.words, second_kind),
                sentence.place(first.words, first_kind),
            ]
            detail = f"{second.mention.id} overlaps {first.mention.id}"
            yield Finding("overlapping-mentions", second.mention.text, detail, places)


def invalid_values(sentences: Sequence[AuditedSentence]) -> Iterator[Finding]:
    """A missing value is a fault only in a corpus that gives most of its times one."""
    times = [(s, w, t) for s in sentences for w, t in s.marks[TIME] if isinstance(t, Time)]
    expected = 2 * sum(time.value is not None for _, _, time in times) > len(times)
    for sentence, words, time in times:
        if (time.value or expected) and (fault := fault_in(time)):
            yield Finding("invalid-time-value", time.text, fault, [sentence.place(words, TIME)])


def reading_faults(
    problems: Iterable[Problem], sentences: Sequence[AuditedSentence]
) -> Iterator[Finding]:
    """A problem with no mention in the text points to its document's first sentence."""
    firsts = {sentence.document.id: sentence for sentence in reversed(sentences)}
    mentions = {
        (sentence.document.id, mention.id): (sentence, words, kind)
        for sentence in sentences
        for kind, marks in sentence.marks.items()
        for words, mention in marks
    }
    for problem in problems:
        ends = filter(None, (mentions.get((problem.document, end)) for end in problem.mentions))
        places: list[Place] = [sentence.place(words, kind) for sentence, words, kind in ends]
        text = " / ".join(place.text for place in places) or " / ".join(problem.mentions)
        if problem.document in firsts:
            places = places or [firsts[problem.document].place()]
            yield Finding(problem.kind, text or problem.document, problem.detail, places)
