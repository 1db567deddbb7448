"""What the crowd service is asked and what it answers. `scores.proto` has the same names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple, Protocol

METHODS = ("crowdtruth", "majority", "dawid-skene")
NONE_LABELS = frozenset({"none", "no_event", "no_time"})
"""How workers say that a sentence has no span."""
THRESHOLDS = tuple(percent / 100 for percent in range(5, 101, 5))
"""Those that Inel and Aroyo try."""
ROUNDING = 1e-12
"""A score this little below a threshold has reached it."""


class Judgment(NamedTuple):
    """The labels that one worker gave one unit. The other fields are what an export adds."""

    unit: str
    worker: str
    labels: tuple[str, ...]
    row: int = 0
    submitted: str = ""
    left_out: str = ""
    """Why it is not to be scored: "rejected", "tainted", "gold"..."""
    gold: tuple[str, ...] = ()
    started: str = ""
    reward: str = ""


@dataclass(frozen=True)
class Reading:
    """How to read exports. Empty column names are worked out from the file."""

    unit: str = ""
    worker: str = ""
    answer: str = ""
    labels: Sequence[str] = ()
    """All the labels of a closed task."""
    separator: str = ""
    candidates_column: str = ""
    gold_column: str = ""
    expert_column: str = ""
    score_column: str = ""
    empty_as_none: bool = False
    keep_rejected: bool = False


@dataclass(frozen=True)
class Options:
    """How to score. A `tolerance` of 0 is the method's own."""

    method: str = "crowdtruth"
    min_judgments: int = 1
    min_gold_accuracy: float = 0.7
    min_gold_answers: int = 3
    tolerance: float = 0.0
    max_rounds: int = 200


class Source(NamedTuple):
    """An open file, with the name by which errors speak of it."""

    name: str
    file: BinaryIO


@dataclass(frozen=True)
class CrowdInput:
    """A crowd's work, and the answer keys to screen it by (`gold`) and measure it by."""

    exports: Sequence[Source] = ()
    judgments: Iterable[Judgment] = ()
    gold: Sequence[Source] = ()
    experts: Sequence[Source] = ()
    reading: Reading = Reading()
    options: Options = Options()


@dataclass(frozen=True, slots=True)
class WorkerScore:
    """A worker's quality, and their record on the gold.

    `quality` is None for a worker who was screened out or shares no unit with another.
    """

    id: str
    quality: float | None = None
    judgments: int = 0
    worker_agreement: float | None = None
    unit_agreement: float | None = None
    gold_answered: int = 0
    gold_correct: int = 0
    screened: bool = False
    spammer: bool = False
    reason: str = ""


@dataclass(frozen=True, slots=True)
class UnitScore:
    """A unit's quality, its best label and every label's score.

    `quality` needs two judgments, and `label` needs `min_judgments`.

    `tied` lists the best labels when they score the same; `label` is then the first of them.
    `inputs` is what the export says the unit showed: its `text`, `document` and so on.
    """

    id: str
    quality: float | None = None
    label: str | None = None
    scores: dict[str, float] = field(default_factory=dict)
    judgments: int = 0
    tied: list[str] = field(default_factory=list)
    inputs: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class LabelScore:
    """How consistently workers use one label of a closed task."""

    label: str
    quality: float


@dataclass(frozen=True)
class Agreement:
    """How far the workers agree.

    None where it is undefined: no unit was judged twice, or (alpha) all answers are alike.
    """

    pairwise: float | None = None
    alpha: float | None = None


@dataclass(frozen=True)
class Scores:
    """The scores of a job's labels, workers and units."""

    method: str
    judgments: int
    rounds: int
    converged: bool
    multiple_choice: bool
    agreement: Agreement
    skipped: dict[str, int]
    warnings: list[str]
    labels: list[LabelScore]
    workers: list[WorkerScore]
    units: list[UnitScore]


@dataclass(frozen=True)
class ThresholdPoint:
    """The crowd against the experts, when labels that score at least `threshold` are accepted."""

    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Sweep:
    """The crowd against the experts at every threshold, and the point with the best F1."""

    best: ThresholdPoint
    points: list[ThresholdPoint]
    skipped: dict[str, int]
    warnings: list[str]


@dataclass(frozen=True)
class Sampling:
    """How to draw smaller crowds. Without a `threshold`, the whole crowd's best is used."""

    runs: int = 100
    min_workers: int = 3
    threshold: float | None = None
    margin: float = 0.02
    seed: int = 0


@dataclass(frozen=True)
class TeamPoint:
    """The mean F1 of crowds with this many workers, and its standard deviation."""

    workers: int
    f1: float
    deviation: float


@dataclass(frozen=True)
class TeamCurve:
    """The crowd's F1 against the experts, by the number of workers.

    `enough` is the fewest workers a unit whose mean F1 is within the margin of the best.
    """

    enough: int
    threshold: float
    runs: int
    units: int
    points: list[TeamPoint]
    skipped: dict[str, int]
    warnings: list[str]


@dataclass(frozen=True)
class Prices:
    """What a job pays.

    `price` buys a page of `per_page` judgments. `units` and `workers` plan a new job.
    """

    price: float | None = None
    per_page: int = 1
    fee: float = 0.0
    units: int = 0
    workers: int = 0


@dataclass(frozen=True)
class Cost:
    """What a job cost, or would cost."""

    units: int
    judgments: int
    pay: float
    fees: float
    total: float
    per_unit: float
    per_judgment: float
    median_seconds: float | None = None
    hourly_pay: float | None = None


class CrowdScorer(Protocol):
    """Scores a crowd's judgments, in process or on a server."""

    def score(self, work: CrowdInput) -> Scores: ...

    def sweep(self, work: CrowdInput, *, write_ins: bool = False) -> Sweep: ...

    def team_curve(
        self, work: CrowdInput, sampling: Sampling, *, write_ins: bool = False
    ) -> TeamCurve: ...

    def cost(self, work: CrowdInput, prices: Prices) -> Cost: ...
