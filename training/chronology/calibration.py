"""Fits the confidence of a date, on documents that the network was not trained on."""

from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from tlink.chronology.dating.choice import Choice
from tlink.chronology.dating.dater import date_words
from tlink.chronology.dating.network import Network
from tlink.chronology.dating.period import DAY, Period, joined, widened
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.table import FAR
from tlink.parser.parser import Parser
from training.chronology.encoding import Encoded
from training.chronology.examples import places_of
from training.chronology.export import describe

UNCALIBRATED = (0.8, 0.0, 0.0, 0.2, *[0.0] * 8)
_ROUNDS = 2
"""Confidence steers the choice of a period, so it is fitted again to the choices that it makes."""


def calibrate(validation: list[Encoded]) -> None:
    """Writes the exported network's description, with its calibration."""
    describe(UNCALIBRATED)
    parsed = Parser().parse([each.document for each in validation], vectors=True)
    reread = [replace(each, document=new) for each, new in zip(validation, parsed, strict=True)]
    for _ in range(_ROUNDS):
        network = Network()
        judged = [each for encoded in reread for each in judged_choices(encoded, network)]
        signals, right = np.array([c.signals for c, _ in judged]), [right for _, right in judged]
        describe(LogisticRegression(fit_intercept=False).fit(signals, right).coef_[0])


def judged_choices(encoded: Encoded, network: Network) -> list[tuple[Choice, bool]]:
    """The choice for each labelled word, and whether it is right."""
    labels = places_of(encoded)
    _, dated = date_words(Story(encoded.document), network)
    pairs = [(w.choice, x.period) for w in dated if (x := labels.get((w.sentence, w.word)))]
    # A story's days may be counted from another origin than the labels'.
    shifts = Counter(
        choice.anchor.period.first - truth.first
        for choice, truth in pairs
        if truth.is_relative and choice.anchor.period.is_relative
    )
    shift = max(shifts, key=shifts.__getitem__, default=0)
    return [(choice, is_right(choice, truth, shift)) for choice, truth in pairs]


def is_right(choice: Choice, truth: Period, shift: int) -> bool:
    """Whether the chosen period can hold the labelled one.

    On a story's own axis an entry is listed under its first day, so that day must be the label's,
    give or take a day or a tenth.
    """
    period = joined(choice.anchor.period, (choice.end or choice.start).period)
    if period.is_relative and truth.is_relative:
        slack = max(DAY, abs(truth.last) / 10)
        return truth.first - slack <= period.first - shift <= truth.last + slack
    period = (choice.digits and widened(period, choice.digits)) or period
    first, last = period.first if choice.start else -FAR, period.last if choice.end else FAR
    return period._replace(first=first, last=last).overlaps(truth)
