"""kill -9 of each part in turn, restarted at once as compose's restart policy would."""

import random
import time
from dataclasses import dataclass, field
from itertools import cycle, islice

from benchmarks.faults import samples
from benchmarks.faults.load import Load, insist
from tests.stack import SERVICES, Stack
from tlink.runtime.errors import UnavailableError

VICTIMS = ("redis", "worker", *SERVICES, "cache")


@dataclass
class Outcome:
    recoveries: dict[str, list[float]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


def kill_in_turn(stack: Stack, load: Load, kills: int) -> Outcome:
    outcome, chance = Outcome(), random.Random(0)
    with load.running():
        _await_service(load)
        for name in islice(cycle(VICTIMS), kills):
            time.sleep(chance.uniform(0, 1.5))
            process, start = stack.processes[name][0], time.monotonic()
            process.kill()
            if name == "redis":
                outcome.faults += _faults_without_redis(load)
            process.start()
            stack.await_ready(name)
            _await_service(load)
            outcome.recoveries.setdefault(name, []).append(time.monotonic() - start)
    outcome.faults += load.discrepancies()
    return outcome


def _await_service(load: Load) -> None:
    """Until an annotation, a timeline, a read from the crowd and a whole new job have worked."""
    load.annotate()
    insist(lambda: load.chronology.build_timeline([samples.labelled(0)]))
    insist(lambda: load.tasks.status(load.name, brief=True))
    job_id = load.submit()
    insist(lambda: load.jobs.wait(job_id))


def _faults_without_redis(load: Load) -> list[str]:
    faults = []
    try:
        load.classifier.annotate(samples.article(0))
    except UnavailableError as error:
        faults.append(f"annotation stopped with Redis: {error}")
    for name, write in {
        "job": lambda: load.jobs.submit("annotate", {}, ["It rained."]),
        "task": lambda: load.tasks.add(load.name, [samples.item(0)]),
    }.items():
        try:
            write()
            faults.append(f"a {name} was acknowledged without Redis")
        except UnavailableError as error:
            if "Redis" not in str(error):
                faults.append(f"a {name} failed unclearly: {error}")
    return faults
