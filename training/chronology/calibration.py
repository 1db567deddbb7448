"""Fits the confidence of a date, on documents that the network was not trained on."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from tlink.chronology.dating.candidates import FAR
from tlink.chronology.dating.choice import Choice
from tlink.chronology.dating.dater import DatedWord, date_words
from tlink.chronology.dating.network import Network
from tlink.chronology.dating.period import Period, joined, widened
from tlink.chronology.dating.story import Story
from tlink.parser.parser import Parser
from training.chronology.encoding import Encoded
from training.chronology.examples import places_of
from training.chronology.export import describe
from training.chronology.labels import Label

UNCALIBRATED = (0.8, 0.0, 0.0, 0.2, *[0.0] * 7)
_ROUNDS = 2
"""Confidence steers the choice of a period, so it is fitted again to the choices that it makes."""


def calibrate(validation: list[Encoded]) -> None:
    """Writes the exported network's description, with its calibration."""
    describe(UNCALIBRATED)
    parsed = Parser().parse([each.document for each in validation], vectors=True)
    reread = [replace(each, document=new) for each, new in zip(validation, parsed, strict=True)]
    for _ in range(_ROUNDS):
        judged = list(labelled_words(reread, Network()))
        signals = np.array([word.choice.signals for word, _ in judged])
        right = [is_right(word.choice, label.period) for word, label in judged]
        describe(LogisticRegression(fit_intercept=False).fit(signals, right).coef_[0])


def labelled_words(documents: list[Encoded], network: Network) -> Iterator[tuple[DatedWord, Label]]:
    for encoded in documents:
        labels = places_of(encoded)
        _, dated = date_words(Story(encoded.document), network)
        yield from ((w, label) for w in dated if (label := labels.get((w.sentence, w.word))))


def is_right(choice: Choice, truth: Period) -> bool:
    """Whether the chosen period can hold the labelled one. A count of days may be a tenth out."""
    start, end = choice.start or choice.end, choice.end or choice.start
    period = joined(start.period, end.period)
    period = (choice.digits and widened(period, choice.digits)) or period
    slack = 0.1 * max(abs(truth.last), 864_000) if truth.is_relative else 0
    first = period.first - slack if choice.start else -FAR
    return period._replace(first=first, last=period.last + slack if choice.end else FAR).overlaps(
        truth
    )
