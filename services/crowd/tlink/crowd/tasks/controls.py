"""What the owner's page can see of, and do to, the campaign that a task belongs to."""

import hmac
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from tlink.protocols.campaigns import CampaignRounds, CampaignStatus, RoundStatus
from tlink.runtime.errors import InputError, NotFoundError

_PATIENCE_SECONDS = 1.0


class Controls:
    """The owner's page's calls to the campaigns.

    `campaigns` is called on first need. Activating takes the `admin_token`, if there is one.
    """

    def __init__(self, campaigns: Callable[[], CampaignRounds], admin_token: str | None) -> None:
        self._campaigns, self._admin_token = campaigns, admin_token
        self._trainer = ThreadPoolExecutor(1, "advancing")
        self._advancing: dict[str, Future[CampaignStatus]] = {}

    @property
    def needs_token(self) -> bool:
        return bool(self._admin_token)

    def status(self, name: str) -> CampaignStatus | None:
        """None for a task that is no campaign's."""
        try:
            return self._campaigns().status(name)
        except NotFoundError:
            return None

    def advance(self, name: str, *, partial: bool) -> None:
        """Trains in the background, since annotators wait while a page is being made."""
        if name not in self._advancing:
            future = self._trainer.submit(self._campaigns().advance, name, partial=partial)
            self._advancing[name] = future
            wait([future], _PATIENCE_SECONDS)

    def is_advancing(self, name: str) -> bool:
        """Raises, once, the error of an advance that has failed."""
        if (future := self._advancing.get(name)) and future.done():
            self._advancing.pop(name).result()
        return name in self._advancing

    def activate(self, name: str, number: int, token: str, *, anyway: bool) -> RoundStatus:
        """An owner's link must not give more than the token that could make one."""
        if self._admin_token and not hmac.compare_digest(
            token.encode(), self._admin_token.encode()
        ):
            raise InputError("that is not the administrator's token, so nothing was activated")
        return self._campaigns().activate(name, number, anyway=anyway)
