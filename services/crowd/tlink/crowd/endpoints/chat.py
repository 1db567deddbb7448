"""A language model behind an OpenAI-compatible endpoint, on a budget."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import urllib3

from tlink.crowd.endpoints.endpoint import Endpoint
from tlink.runtime.errors import InputError, LimitError, PreconditionError

Messages = list[dict[str, str]]

RETRIES = urllib3.Retry(
    total=5,
    read=0,  # a reply that did not arrive may have been charged for
    status_forcelist=(429, 500, 502, 503, 504),
    allowed_methods=None,
    backoff_factor=1,
    retry_after_max=60,
    raise_on_status=False,
)
_SECONDS = 300
_MAX_REPLY_BYTES = 1 << 20
_FRAMING_TOKENS = 64


class BudgetSpentError(LimitError):
    """The next request might cost more than is left."""


@dataclass(frozen=True, slots=True)
class Allowance:
    """A model's budget: so many `items`, or so much `money` at these prices a million tokens."""

    items: int | None = None
    money: Decimal | None = None
    input_price: Decimal = Decimal(0)
    output_price: Decimal = Decimal(0)

    def __post_init__(self) -> None:
        if self.money is not None and not (self.input_price > 0 and self.output_price > 0):
            raise InputError("a budget in money needs `input_price` and `output_price`")

    def cost(self, input_tokens: int, output_tokens: int) -> Decimal:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 10**6


class Chat:
    """Asks a language model, within an allowance.

    Counts the tokens that it uses, and makes no request that the money might not cover.
    """

    def __init__(
        self, url: str, model: str, allowance: Allowance, *, key: str = "", reply_tokens: int = 300
    ) -> None:
        self._endpoint = Endpoint(url, seconds=_SECONDS, most_bytes=_MAX_REPLY_BYTES)
        self._endpoint.authorization = key and f"Bearer {key}"
        self._path = "" if self._endpoint.url.endswith("/chat/completions") else "/chat/completions"
        self._reply_tokens = reply_tokens
        self._settings: dict[str, object] = {"max_tokens": reply_tokens, "temperature": 0}
        self._takes_schemas = True
        self.model, self.allowance = model, allowance
        self.is_exposed = self._endpoint.is_exposed
        self.input_tokens = self.output_tokens = 0

    @property
    def spent(self) -> Decimal:
        return self.allowance.cost(self.input_tokens, self.output_tokens)

    def reply(self, messages: Messages, schema: dict[str, object]) -> str:
        """The model's text, which is empty if it gave none. It may not keep to the JSON schema."""
        # No token is shorter than a byte.
        most = _FRAMING_TOKENS + sum(len(message["content"].encode()) for message in messages)
        most += len(str(schema))
        money = self.allowance.money
        if money is not None and self.spent + self.allowance.cost(most, self._reply_tokens) > money:
            raise BudgetSpentError("the model's budget is spent")
        completion = self._complete(messages, schema)
        match completion:
            case {"usage": {"prompt_tokens": int(asked), "completion_tokens": int(told)}} if (
                min(asked, told) > 0
            ):
                pass
            case _:
                asked, told = most, self._reply_tokens
        self.input_tokens += asked
        self.output_tokens += told
        match completion:
            case {"choices": [{"message": {"content": str(text)}}, *_]}:
                return text
        return ""

    def _complete(self, messages: Messages, schema: dict[str, object]) -> Any:
        """Servers differ in two settings, and say so only by refusing them."""
        body = {"model": self.model, "messages": messages, **self._settings}
        if self._takes_schemas:
            form = {"name": "reply", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        try:
            return self._endpoint.call(self._path, body, RETRIES)
        except PreconditionError as error:
            if "max_tokens" in body and "max_completion_tokens" in str(error):
                # A reasoning model takes no temperature either.
                self._settings = {"max_completion_tokens": self._reply_tokens}
            elif self._takes_schemas and re.search("response_format|schema", str(error)):
                self._takes_schemas = False
            else:
                raise
        return self._complete(messages, schema)
