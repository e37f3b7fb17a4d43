"""What a call came to, as it is stored with its document."""

import hashlib

from pydantic import BaseModel, ValidationError

from resources.llm.calls import Endpoint, ReplyStore

REFUSED = "the reply was refused"
# How many runs spend money or time on a request that does not fit, while the settings stay as they are.
MOST_FAILED_RUNS = 3


class Outcome(BaseModel):
    """A refusal or an invalid reply is final, since asking again would cost the same and end the same."""

    text: str = ""
    problem: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    share: float = 1  # of the request's text that the model was shown
    reached_cap: bool = False  # the model ran on to our own limit, which no larger context would mend
    setup: str = ""
    # The latest runs in which the prompt or the reply did not fit this setup.
    failed_runs: list[str] = []

    @property
    def did_not_fit(self) -> bool:
        return self.problem not in (None, REFUSED)

    def failed_runs_at(self, endpoint: Endpoint) -> list[str]:
        return self.failed_runs if self.setup == endpoint.setup else []

    def may_fit_later(self, endpoint: Endpoint) -> bool:
        """A local server's context can be enlarged at any time without our knowing, and asking it costs nothing."""
        is_mendable = endpoint.is_local and not self.reached_cap
        return self.did_not_fit and (is_mendable or len(self.failed_runs_at(endpoint)) < MOST_FAILED_RUNS)


def stored_name(step: str, version: str, endpoint: Endpoint) -> str:
    """A name that is safe for a file, whatever characters the model's name has."""
    digest = hashlib.sha256(f"{version}\n{endpoint.provider}\n{endpoint.model}".encode()).hexdigest()
    return f"{step}-{digest[:16]}"


def load_outcome(store: ReplyStore | None, name: str) -> Outcome | None:
    data = None if store is None else store.get(name)
    try:
        return Outcome.model_validate_json(data) if data else None
    except ValidationError:
        return None  # a damaged file is asked for again
