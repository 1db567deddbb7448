"""The queue's figures, read from the store."""

import time
from collections import Counter
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily

from tlink.jobs.kinds import LONG_QUEUE, SHORT_QUEUE
from tlink.jobs.queue import Jobs


def queue_metrics(jobs: Jobs) -> Iterator[GaugeMetricFamily]:
    client, now = jobs.store.redis, time.time()
    with client.pipeline(transaction=False) as reads:
        for job_id in jobs.store.active_ids():
            reads.hmget(f"tlink:job:{job_id}", "queue", "sent")
            reads.zcount(f"tlink:job:{job_id}:steps", "-inf", now)
        replies = reads.execute()
    depth: Counter[str] = Counter()
    age = dict.fromkeys((SHORT_QUEUE, LONG_QUEUE), 0.0)
    for (name, sent), waiting in zip(replies[::2], replies[1::2], strict=True):
        if waiting:
            queue = name.decode()
            depth[queue] += waiting
            age[queue] = max(age[queue], now - float(sent))

    for name, description, values in (
        ("tlink_queue_depth", "Steps that wait for a worker.", depth),
        ("tlink_queue_age_seconds", "The longest that a job has waited for its next step.", age),
    ):
        family = GaugeMetricFamily(name, description, labels=["queue"])
        family.add_metric(["short"], values[SHORT_QUEUE])
        family.add_metric(["long"], values[LONG_QUEUE])
        yield family
    used = int(client.get("tlink:jobs:bytes") or 0)
    yield GaugeMetricFamily("tlink_jobs_active", "Jobs queued or running.", len(replies) // 2)
    yield GaugeMetricFamily("tlink_job_stored_bytes", "The size of jobs' items and results.", used)
    yield GaugeMetricFamily(
        "tlink_job_quota_bytes", "The size at which jobs are refused.", jobs.quota
    )
