"""The tokens that one run may spend."""

import logging
import threading
from collections.abc import Callable

from resources.llm.calls import Prompt, Reply

logger = logging.getLogger(__name__)

# Paperwork is dense with digits, so this is fewer than for prose.
_CHARACTERS_PER_TOKEN = 3


class BudgetSpentError(Exception):
    """The call was not made."""


class TokenBudget:
    """A call starts only if its prompt fits, so a run overspends by no more than the replies under way."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._lock = threading.Lock()
        self._committed = 0
        self._is_reported = False

    def spend(self, prompt: Prompt, call: Callable[[], Reply]) -> Reply:
        estimate = len(prompt.text) // _CHARACTERS_PER_TOKEN
        self._reserve(estimate)
        cost = 0
        try:
            reply = call()
            # Some local servers report no usage.
            cost = reply.input_tokens + reply.output_tokens or estimate + len(reply.text) // _CHARACTERS_PER_TOKEN
            return reply
        finally:
            with self._lock:
                self._committed += cost - estimate

    def _reserve(self, tokens: int) -> None:
        with self._lock:
            if self._committed + tokens <= self._limit:
                self._committed += tokens
                return
            if not self._is_reported:
                self._is_reported = True
                logger.warning("This run's %d tokens are spent: run again, or raise llm.token_budget", self._limit)
        raise BudgetSpentError("the run's token budget is spent")
