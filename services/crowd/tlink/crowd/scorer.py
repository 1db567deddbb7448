"""The crowd service's scoring, in this process. The client offers the same methods."""

from itertools import chain

from tlink.crowd.aggregators import check_options
from tlink.crowd.comparison import sweep_judgments, team_curve
from tlink.crowd.judgments import JudgmentNotes
from tlink.crowd.loading import judgments_by_source, load_judgments, read_scored
from tlink.crowd.scoring import score
from tlink.crowd.sweep import best_point, sweep
from tlink.protocols.scores import Cost, CrowdInput, Prices, Sampling, Scores, Sweep, TeamCurve
from tlink.runtime.errors import InputError


class Scorer:
    """The in-process `CrowdScorer`."""

    def score(self, work: CrowdInput) -> Scores:
        check_options(work.options)
        return score(load_judgments(work), work.options)

    def sweep(self, work: CrowdInput, *, write_ins: bool = False) -> Sweep:
        if not work.reading.score_column:
            return sweep_judgments(load_judgments(work), work.options, write_ins=write_ins)
        scores, expert = read_scored(work)
        if not expert.any():
            raise InputError(f"no row has 1 under {work.reading.expert_column!r}")
        points = sweep(scores, expert)
        return Sweep(best_point(points), points, {}, [])

    def team_curve(
        self, work: CrowdInput, sampling: Sampling, *, write_ins: bool = False
    ) -> TeamCurve:
        return team_curve(load_judgments(work), work.options, sampling, write_ins=write_ins)

    def cost(self, work: CrowdInput, prices: Prices) -> Cost:
        from tlink.crowd.cost import job_cost, planned_cost

        if not (work.exports or work.judgments):
            return planned_cost(prices)
        sources = judgments_by_source(work, JudgmentNotes(), answers=False)
        return job_cost(chain.from_iterable(rows for rows, _, _ in sources), prices)
