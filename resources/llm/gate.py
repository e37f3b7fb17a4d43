"""The way to one provider: a limit on concurrent calls, bounded retries, and giving up on it once."""

import logging
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from resources.llm.calls import Endpoint
from resources.llm.faults import (
    ContentError,
    ProviderDownError,
    ProviderError,
    RateLimitError,
    TransientError,
    UnreachableError,
)

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

FIRST_BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
# One failed call may be the document's fault; two in a row are the provider's.
FAILURES_UNTIL_DOWN = 2
_STOPPED = "the run was stopped"


class Gate:
    """Thread-safe. Until the provider has answered once, calls pass singly, so a bad key costs one request.

    A rate limit or a slow local server halves the calls let through at once, and each answer widens the gate a little.
    """

    def __init__(self, endpoint: Endpoint, *, concurrency: int, retries: int) -> None:
        self._endpoint = endpoint
        self._concurrency = concurrency
        self._retries = retries
        self._changed = threading.Condition()
        self._width = 1.0
        self._running = 0
        self._entries = 0
        self._has_answered = False
        self._failures_in_a_row = 0
        self._paused_until = 0.0
        self._is_closed = False
        self._down_reason: str | None = None

    def call(self, attempt: Callable[[], Result]) -> Result:
        self._enter()
        try:
            result = self._retry(attempt)
        except ProviderError as fault:
            self._note_failure(fault)
            raise
        else:
            self._note_answer()
            return result
        finally:
            self._leave()

    def close(self) -> None:
        """Ends every call at once, as when the user interrupts the run."""
        with self._changed:
            self._is_closed = True
            self._down_reason = _STOPPED
            self._changed.notify_all()

    def _wait(self, seconds: float | None, until: Callable[[], bool] = lambda: False) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed or until(), seconds)
            if self._is_closed:
                raise ProviderDownError(_STOPPED)

    def _detached(self, attempt: Callable[[], Result]) -> Result:
        """A blocked request cannot be cancelled, so it runs on a thread that the process does not wait for."""
        outcome: Future[Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(attempt())
            except Exception as error:
                outcome.set_exception(error)
            with self._changed:
                self._changed.notify_all()

        threading.Thread(target=run, daemon=True).start()
        self._wait(None, until=outcome.done)
        return outcome.result()

    def _enter(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._running + 1 <= self._width)
            self._running += 1
            self._entries += 1

    def _leave(self) -> None:
        with self._changed:
            self._running -= 1
            self._changed.notify_all()

    def _narrow(self) -> None:
        """The caller waits its turn again if it no longer fits. The lock is re-entrant, so nobody slips in ahead."""
        with self._changed:
            self._width = max(1.0, self._width / 2)
            self._leave()
            self._enter()

    def _retry(self, attempt: Callable[[], Result]) -> Result:
        retries_made = 0
        while True:
            self._wait_out_pause()
            with self._changed:
                began_alone, entries = self._running == 1, self._entries
            try:
                return self._detached(attempt)
            except TransientError as fault:
                if fault.retry_after is not None:
                    self._pause_all_calls(fault, fault.retry_after)
                # Our own other calls may have taken its place. They end, or the gate narrows until it runs alone.
                was_crowded_out = isinstance(fault, RateLimitError) and not (began_alone and entries == self._entries)
                if retries_made == self._retries and not was_crowded_out:
                    raise
                if fault.retry_after is None:
                    backoff = FIRST_BACKOFF_SECONDS * 2**retries_made * random.uniform(0.75, 1.25)
                    self._wait(min(backoff, LONGEST_WAIT_SECONDS))
                self._narrow()
                retries_made += not was_crowded_out

    def _pause_all_calls(self, fault: TransientError, seconds: float) -> None:
        if seconds > LONGEST_WAIT_SECONDS:
            raise ProviderDownError(f"{fault}; it asks for a pause of {seconds:.0f} s") from None
        with self._changed:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _wait_out_pause(self) -> None:
        while self._down_reason is None and (remaining := self._paused_until - time.monotonic()) > 0:
            self._wait(remaining)
        if self._down_reason is not None:
            raise ProviderDownError(self._down_reason)

    def _note_answer(self) -> None:
        with self._changed:
            self._failures_in_a_row = 0
            widened = self._width + 1 / self._width if self._has_answered else self._concurrency
            self._width = min(widened, self._concurrency)
            self._has_answered = True

    def _note_failure(self, fault: ProviderError) -> None:
        with self._changed:
            if self._down_reason is not None or isinstance(fault, ContentError):
                return
            self._failures_in_a_row += 1
            is_conclusive = isinstance(fault, ProviderDownError | UnreachableError)
            if is_conclusive or self._failures_in_a_row >= FAILURES_UNTIL_DOWN:
                self._down_reason = str(fault)
                logger.warning(
                    "%s (%s at %s) is left out for the rest of this run: %s",
                    self._endpoint.provider,
                    self._endpoint.model,
                    self._endpoint.address,
                    fault,
                )
