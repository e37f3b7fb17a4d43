"""Keeps other sites and other people out."""

import base64
import binascii
import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from docmind_assets.errors import DocMindError
from docmind_assets.settings import WebSettings

LOCAL_NAMES = {"localhost", "127.0.0.1", "::1"}
RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_local(host: str) -> bool:
    address = _as_address(host)
    return address.is_loopback if address else host == "localhost"


def _password(settings: WebSettings) -> str:
    return settings.password.get_secret_value() if settings.password else ""


def check_address(host: str, settings: WebSettings) -> None:
    if not _is_local(host) and not _password(settings):
        raise DocMindError(f"Others could reach the archive at {host}: set `web.password` first.")


def _offered_password(headers: Headers) -> bytes:
    """A browser sends it with any user name, a program as a bearer token."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return credentials.encode("latin-1")
    try:
        return base64.b64decode(credentials.encode("latin-1")).partition(b":")[2]
    except binascii.Error:
        return b""


def _is_cross_site(headers: Headers) -> bool:
    """Browsers say where a request comes from; other programs say nothing and are not tricked into sending it."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


class Guard:
    def __init__(self, app: ASGIApp, host: str, settings: WebSettings) -> None:
        self._app, self._password = app, _password(settings).encode()
        self._names = LOCAL_NAMES | {name.lower() for name in (host, *settings.allowed_hosts)}
        self._is_shared = not _is_local(host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(RESPONSE_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, method: str, headers: Headers) -> Response | None:
        if not self._is_known(headers.get("host", "")):
            return PlainTextResponse("This host name is not in `web.allowed_hosts`.", 400)
        if method not in ("GET", "HEAD") and _is_cross_site(headers):
            return PlainTextResponse("Another site may not change the archive.", 403)
        if self._password and not secrets.compare_digest(_offered_password(headers), self._password):
            challenge = {"WWW-Authenticate": 'Basic realm="DocMind", charset="UTF-8"'}
            return PlainTextResponse("Give the password, with any user name.", 401, challenge)
        return None

    def _is_known(self, header: str) -> bool:
        """A foreign name may have been pointed at this machine to get round the browser's rules; a number cannot."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        return "@" not in header and (name in self._names or (self._is_shared and _as_address(name) is not None))
