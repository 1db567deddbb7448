"""JSON over HTTP to one address that the user has named, and to no other."""

import os
from typing import Any

import orjson
import urllib3

from tlink.runtime.errors import InputError, LimitError, PreconditionError, UnavailableError

_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")


def key_in(variable: str | None) -> str:
    """The secret in this environment variable. Without a name, no secret is looked for."""
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not (key and key.isascii() and key.isprintable()):
        raise InputError(
            "the environment variable holds no key: set the one that `key_variable` names"
        )
    return key


class Endpoint:
    """Sends requests to one base address.

    Redirects are not followed, since they would take the key and the text elsewhere.
    """

    def __init__(self, url: str, *, seconds: float, most_bytes: int) -> None:
        try:
            parts = urllib3.util.parse_url(url.strip())
        except urllib3.exceptions.LocationParseError:
            parts = urllib3.util.Url()
        if parts.scheme not in ("http", "https") or not parts.host or parts.auth or parts.query:
            raise InputError("`url` is like https://host/path, with no password or query in it")
        self.url = parts.url.rstrip("/")
        self.is_exposed = parts.scheme == "http" and parts.host not in _THIS_MACHINE
        self.authorization = ""
        self._most_bytes = most_bytes
        self._pool = urllib3.PoolManager(timeout=seconds)

    def fetch(self, path: str, body: object = None, retries: urllib3.Retry | bool = False) -> bytes:
        """Posts the body, or gets the path if there is none."""
        headers = {"Authorization": self.authorization} if self.authorization else {}
        try:
            with self._pool.request(
                "GET" if body is None else "POST",
                self.url + path,
                json=body,
                headers=headers,
                retries=retries,
                redirect=False,
                preload_content=False,
            ) as response:
                content = response.read(self._most_bytes + 1)
        except urllib3.exceptions.HTTPError as error:
            cause = type(getattr(error, "reason", None) or error).__name__
            raise UnavailableError(f"{self.url} does not answer ({cause})") from error
        if len(content) > self._most_bytes:
            raise LimitError(f"{self.url} sent more than {self._most_bytes >> 20} MiB")
        if response.status >= 300:
            is_passing = response.status == 429 or response.status >= 500
            failure = UnavailableError if is_passing else PreconditionError
            raise failure(f"{self.url} answered {response.status}: {self._excerpt(content)}")
        return content

    def call(self, path: str, body: object = None, retries: urllib3.Retry | bool = False) -> Any:
        """As `fetch`, with the reply read as JSON."""
        content = self.fetch(path, body, retries)
        try:
            return orjson.loads(content)
        except orjson.JSONDecodeError:
            raise PreconditionError(f"{self.url} sent no JSON: {self._excerpt(content)}") from None

    def _excerpt(self, content: bytes) -> str:
        """Some servers repeat the key that they refuse."""
        text, key = content.decode(errors="replace"), self.authorization.partition(" ")[2]
        text = " ".join((text.replace(key, "…") if key else text).split())[:300]
        return "".join(filter(str.isprintable, text)).replace("`", "'") or "(nothing)"
