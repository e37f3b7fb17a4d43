"""The HTTP client under all three SDKs: a request goes to the configured address and nowhere else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from urllib.parse import urlsplit

import httpx2

from resources.llm.calls import KEY_VARIABLES, Endpoint
from resources.llm.faults import ProviderDownError, not_the_api, timed_out, unreachable

_NEEDED_HEADERS = frozenset(
    ("host", "accept", "content-type", "content-length", "user-agent", "authorization", "x-goog-api-key")
)


def http_client(endpoint: Endpoint) -> httpx2.Client:
    if endpoint.is_vendor and not endpoint.api_key:
        raise ProviderDownError(f"there is no key: set api_key or {KEY_VARIABLES[endpoint.provider][0]}")
    return httpx2.Client(
        timeout=endpoint.timeout,
        follow_redirects=False,
        # A proxy named in the environment would carry documents meant for a local model off the machine.
        trust_env=not _is_loopback(endpoint.base_url),
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        event_hooks={
            "request": [] if endpoint.is_vendor else [_drop_vendor_headers],
            "response": [lambda response: _limit_reading_time(response, endpoint.timeout)],
        },
    )


@contextmanager
def translating_transport_errors() -> Iterator[None]:
    """Wraps an SDK call and the reading of its result, which has any shape when the server is not the API."""
    try:
        yield
    except httpx2.TimeoutException:
        raise timed_out() from None
    except httpx2.HTTPError:
        raise unreachable() from None
    except (ValueError, TypeError, AttributeError, LookupError):
        raise not_the_api() from None


def _is_loopback(base_url: str) -> bool:
    host = urlsplit(base_url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _drop_vendor_headers(request: httpx2.Request) -> None:
    """OpenAI's SDK adds an organisation, a project and `OPENAI_CUSTOM_HEADERS` from the environment."""
    for name in set(request.headers) - _NEEDED_HEADERS:
        del request.headers[name]


def _limit_reading_time(response: httpx2.Response, seconds: float) -> None:
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _StreamWithDeadline(response.stream, time.monotonic() + seconds)


class _StreamWithDeadline(httpx2.SyncByteStream):
    """httpx times each read, so a server that keeps sending blanks would never time out."""

    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("The reply did not end in time")
            yield chunk

    def close(self) -> None:
        self._stream.close()
