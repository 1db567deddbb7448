"""What a server or worker reports about the jobs that it scores."""

from prometheus_client import Counter, Histogram

from tlink.crowd.scorer import Scorer
from tlink.protocols.scores import CrowdInput, Scores

_FRACTIONS = [tenth / 10 for tenth in range(1, 11)]

SCORINGS = Counter("tlink_crowd_scorings", "Crowd jobs scored.", ["method", "converged"])
SCORED = Counter("tlink_crowd_judgments_scored", "Judgments that counted in a scored job.")
SKIPPED = Counter("tlink_crowd_judgments_skipped", "Rows left out of a scored job.", ["reason"])
SPAMMERS = Counter("tlink_crowd_spammers", "Workers of scored jobs marked as likely spammers.")
WORKERS = Histogram("tlink_crowd_worker_quality", "Workers of scored jobs.", buckets=_FRACTIONS)
UNITS = Histogram("tlink_crowd_unit_quality", "Units of scored jobs.", buckets=_FRACTIONS)


class MeasuredScorer(Scorer):
    """A scorer that counts its work in the metrics."""

    def score(self, work: CrowdInput) -> Scores:
        scores = super().score(work)
        SCORINGS.labels(scores.method, str(scores.converged).lower()).inc()
        SCORED.inc(scores.judgments)
        for reason, count in scores.skipped.items():
            SKIPPED.labels(reason).inc(count)
        SPAMMERS.inc(sum(worker.spammer for worker in scores.workers))
        for histogram, scored in ((WORKERS, scores.workers), (UNITS, scores.units)):
            for each in scored:
                if each.quality is not None:
                    histogram.observe(each.quality)
        return scores
