"""The Celery application's configuration."""

from celery import Celery
from kombu.transport import redis, virtual

from tlink.jobs.messages import ANSWERS, register_serializer
from tlink.runtime.errors import PreconditionError
from tlink.runtime.settings import Settings
from tlink.runtime.stores import celery_url

ANSWER_SECONDS = 3_600
"""How long Celery's result backend keeps an answer to a plain client."""


class _Prefetch(redis.QoS):  # type: ignore[misc]
    """Frees a message's place even if Redis is down when it is settled.

    Kombu keeps the place. With a prefetch of one, the worker then never reads again, and so never
    notices that it has to reconnect.
    """

    def ack(self, delivery_tag: str) -> None:
        try:
            super().ack(delivery_tag)
        finally:
            virtual.QoS.ack(self, delivery_tag)

    def reject(self, delivery_tag: str, requeue: bool = False) -> None:
        try:
            super().reject(delivery_tag, requeue)
        finally:
            virtual.QoS.ack(self, delivery_tag)


def make_app(settings: Settings) -> Celery:
    if not settings.redis_url:
        raise PreconditionError("jobs need Redis: set TLINK_REDIS_URL")
    redis.Channel.QoS = _Prefetch
    register_serializer()
    url = celery_url(settings.broker_url or settings.redis_url)
    app = Celery("tlink", broker=url, backend=url, set_as_current=False, fixups=[])
    app.conf.update(
        accept_content=["json"],
        result_serializer=ANSWERS,
        result_expires=ANSWER_SECONDS,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_channel_error_retry=True,
        # A message that comes back while its step still runs finds the step leased, and ends.
        broker_transport_options={"visibility_timeout": 60, "socket_connect_timeout": 2},
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        # Outside clients share the broker, and must not be able to command the workers.
        worker_enable_remote_control=False,
        worker_proc_alive_timeout=60,
    )
    return app
