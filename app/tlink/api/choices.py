"""The choices and defaults of the API's options. They are quick to import."""

from tlink.active.budget import DEFAULT_JUDGMENTS, DEFAULT_PRICE
from tlink.active.strategies import STRATEGIES
from tlink.serving import SERVICES

__all__ = ["DEFAULT_JUDGMENTS", "DEFAULT_PRICE", "SERVICES", "STRATEGIES"]
