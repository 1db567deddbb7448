"""A Label Studio server, through its API.

Its free edition can give a task to several annotators, but only its API can ask for that.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

import orjson

from tlink.crowd.endpoints.endpoint import Endpoint
from tlink.runtime.errors import PreconditionError
from tlink.runtime.parts import batched

_SECONDS = 300
_MAX_EXPORT_BYTES = 256 << 20
_TASKS_A_CALL = 1000
_LONGEST_TITLE = 50


class LabelStudio:
    """Makes projects on a Label Studio server, and fetches their annotations.

    `key` is a personal access token, or a legacy one. It is tried at once.
    """

    def __init__(self, url: str, key: str) -> None:
        self._endpoint = Endpoint(url, seconds=_SECONDS, most_bytes=_MAX_EXPORT_BYTES)
        self._key, self.is_exposed = key, self._endpoint.is_exposed
        self._sign_in()
        self._field(self._endpoint.call("/api/projects/?page_size=1"), "results")

    def publish(self, campaign: str, files: Mapping[str, bytes]) -> Iterator[str]:
        """Makes a project of each `items-xN.json`, for N annotators a task, and gives its link."""
        for name, content in files.items():
            if not (batch := re.fullmatch(r"items-x(\d+)\.json", name)):
                continue
            ending = f" ({batch[1]} an item)"
            settings = {
                "title": campaign[: _LONGEST_TITLE - len(ending)] + ending,
                "description": _description(campaign),
                "label_config": files["config.xml"].decode(),
                "maximum_annotations": int(batch[1]),
                "show_skip_button": False,
            }
            project = self._field(self._endpoint.call("/api/projects/", settings), "id")
            for tasks in batched(orjson.loads(content), _TASKS_A_CALL):
                self._sign_in()
                self._endpoint.call(f"/api/projects/{project}/import", tasks)
            yield f"{self._endpoint.url}/projects/{project}/data?labeling=1"

    def results(self, campaign: str) -> Iterator[tuple[str, bytes]]:
        """A name and an export for each of the campaign's projects that has annotations."""
        if not (
            projects := [
                p for p in self._projects() if p.get("description") == _description(campaign)
            ]
        ):
            raise PreconditionError(f"{self._endpoint.url} has no project of {campaign}")
        for project in sorted(self._field(each, "id") for each in projects):
            self._sign_in()
            content = self._endpoint.fetch(f"/api/projects/{project}/export?exportType=JSON")
            if content.strip() != b"[]":
                yield f"project {project}", content

    def _projects(self) -> Iterator[Any]:
        for number in count(1):
            page = self._endpoint.call(f"/api/projects/?page_size=100&page={number}")
            yield from self._field(page, "results")
            if not page.get("next"):
                return

    def _sign_in(self) -> None:
        """A personal access token is a JWT, which buys another that lasts a few minutes."""
        if self._key.count(".") != 2:
            self._endpoint.authorization = f"Token {self._key}"
            return
        self._endpoint.authorization = ""
        reply = self._endpoint.call("/api/token/refresh/", {"refresh": self._key})
        self._endpoint.authorization = f"Bearer {self._field(reply, 'access')}"

    def _field(self, reply: Any, name: str) -> Any:
        if not (isinstance(reply, dict) and name in reply):
            raise PreconditionError(f"{self._endpoint.url} does not answer as Label Studio does")
        return reply[name]


def _description(campaign: str) -> str:
    """By which a campaign's projects are found again."""
    return f"Items of the tlink campaign {campaign}. Press Label All Tasks."
