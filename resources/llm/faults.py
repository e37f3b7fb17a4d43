"""Why a call failed, in words that are safe to log.

A server's own error text can repeat the key or the document, so it is read here and never passed on.
"""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

_TOO_LONG = re.compile(r"context[ _](size|length|window)|too (long|large)|maximum number of tokens", re.IGNORECASE)
# Gemini answers a bad key with 400, and Mistral an unknown model; OpenAI answers an empty account with 429.
_BAD_KEY = re.compile(r"API[ _]key[ _](not valid|invalid|expired)", re.IGNORECASE)
_BAD_MODEL = re.compile(r"invalid[ _]model", re.IGNORECASE)
_NO_CREDIT = "insufficient_quota"
_SECONDS = re.compile(r"\d+(\.\d+)?")
_GEMINI_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')


class ProviderError(Exception):
    """The provider gave no reply. A later run may get one."""


class TransientError(ProviderError):
    """Worth another attempt, after `retry_after` seconds if the server named them."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimitError(TransientError):
    """The server is well, and has more calls than it takes."""


class UnreachableError(TransientError):
    """No document can be the cause, so one call that fails this way to the end shows that the provider is down."""


class ProviderDownError(ProviderError):
    """No call will work until somebody mends the settings or the server."""


class RejectedError(ProviderError):
    """The server will not take a request like this one. Its content or our settings may be the cause."""


class ContentError(ProviderError):
    """What this request holds is at fault, and the provider is well."""


class TooLongError(ContentError):
    """This request does not fit the model; a shorter one may."""


def fault_for_status(status: int, headers: Mapping[str, str], body: str) -> ProviderError:
    if status in (401, 403) or _BAD_KEY.search(body):
        return ProviderDownError(f"the key was refused (HTTP {status}): check api_key")
    if status == 402 or _NO_CREDIT in body:
        return ProviderDownError(f"the account has no credit left (HTTP {status})")
    if status in (404, 405) or _BAD_MODEL.search(body):
        return ProviderDownError(f"no such model or address (HTTP {status}): check model and base_url")
    if 300 <= status < 400:
        return ProviderDownError(f"the address redirects (HTTP {status}): set base_url to the final one")
    if status == 429:
        return RateLimitError("too many requests (HTTP 429): lower llm.concurrency", _retry_after(headers, body))
    if status == 413 or _TOO_LONG.search(body):
        return TooLongError(f"the request is too long for the model (HTTP {status})")
    if status in (408, 409) or status >= 500:
        return TransientError(f"the server failed (HTTP {status})", _retry_after(headers, body))
    if status < 300:
        return not_the_api()
    return RejectedError(f"the request was rejected (HTTP {status}): check that the model takes a JSON schema")


def not_the_api() -> ProviderError:
    return ProviderError("the reply is not from this provider's API: check base_url")


def timed_out() -> TransientError:
    return TransientError("no reply in time: check the server, or raise timeout")


def unreachable() -> UnreachableError:
    return UnreachableError("the server cannot be reached: check base_url and that it is running")


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    stated = headers.get("retry-after", "").strip()
    if _SECONDS.fullmatch(stated):
        return float(stated)
    if moment := parsedate_tz(stated):
        return max(0.0, mktime_tz(moment) - time.time())
    delay = _GEMINI_DELAY.search(body)
    return float(delay[1]) if delay else None
