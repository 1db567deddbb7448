"""Jobs to and from protobuf."""

from datetime import UTC

import orjson

from tlink.jobs.model import Job, State
from tlink.v1 import jobs_pb2 as pb

_COPIED = ("id", "kind", "total", "done", "failed", "stage", "fraction", "error")


def job_to_proto(job: Job) -> pb.Job:
    message = pb.Job(
        state=pb.JobState.Value(f"JOB_STATE_{job.state.name}"),
        arguments_json=orjson.dumps(job.arguments).decode(),
        summary_json=orjson.dumps(job.summary).decode(),
        **{name: getattr(job, name) for name in _COPIED},
    )
    message.create_time.FromDatetime(job.created)
    if job.expires:
        message.expire_time.FromDatetime(job.expires)
    return message


def job_from_proto(message: pb.Job) -> Job:
    return Job(
        state=State[pb.JobState.Name(message.state).removeprefix("JOB_STATE_")],
        arguments=orjson.loads(message.arguments_json),
        summary=orjson.loads(message.summary_json),
        created=message.create_time.ToDatetime(UTC),
        expires=message.expire_time.ToDatetime(UTC) if message.HasField("expire_time") else None,
        **{name: getattr(message, name) for name in _COPIED},
    )
