"""What is sent to a provider, where to, and what comes back."""

import hashlib
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any, Literal, Protocol
from urllib.parse import urlsplit

ProviderName = Literal["mistral", "gemini", "openai"]

VENDOR_ADDRESSES: dict[ProviderName, str] = {
    "mistral": "https://api.mistral.ai",
    "gemini": "https://generativelanguage.googleapis.com",
    "openai": "https://api.openai.com/v1",
}
KEY_VARIABLES: dict[ProviderName, tuple[str, ...]] = {
    "mistral": ("MISTRAL_API_KEY",),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "openai": ("OPENAI_API_KEY",),
}
# Room for a reasoning model's thinking, which counts as output. The schemas keep the replies themselves short.
MAX_OUTPUT_TOKENS = 4096
_LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


def is_vendor_address(provider: ProviderName, base_url: str) -> bool:
    given, own = urlsplit(base_url), urlsplit(VENDOR_ADDRESSES[provider])
    return (given.scheme, given.netloc.lower()) == (own.scheme, own.netloc)


def without_credentials(url: str) -> str:
    """The address as it may be shown: a password or a query string is left out."""
    scheme, _, rest = url.partition("?")[0].partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}"


def _is_private(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_DOMAINS)


@dataclass(frozen=True)
class Endpoint:
    """One model at one address."""

    provider: ProviderName
    model: str
    base_url: str = field(repr=False)  # may hold a password
    api_key: str | None = field(default=None, repr=False)
    timeout: float = 60
    context_tokens: int | None = None

    @property
    def is_vendor(self) -> bool:
        return is_vendor_address(self.provider, self.base_url)

    @property
    def is_local(self) -> bool:
        """A server such as Ollama on this machine or its network: it sends no bill, and its context may be small."""
        return self.provider == "openai" and not self.is_vendor and _is_private(urlsplit(self.base_url).hostname or "")

    @property
    def setup(self) -> str:
        """Changes with the settings that, besides the model, decide whether a request fits."""
        return hashlib.sha256(f"{self.address} {self.context_tokens}".encode()).hexdigest()[:8]

    @property
    def address(self) -> str:
        return without_credentials(self.base_url)

    @property
    def key_or_placeholder(self) -> str:
        """Given no key, each SDK takes the vendor's from the environment, whatever the address."""
        return self.api_key or "no-key"


@dataclass(frozen=True)
class Prompt:
    name: str
    instructions: str
    content: str
    schema: dict[str, Any]
    max_output_tokens: int = MAX_OUTPUT_TOKENS
    should_think_less: bool = False

    @property
    def text(self) -> str:
        return f"{self.instructions}\n{self.content}"


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    ending: Literal["complete", "cut off", "refused"] = "complete"
    has_thought: bool = False  # in a way that `should_think_less` can curb


class ChatClient(Protocol):
    def complete(self, prompt: Prompt) -> Reply:
        """Make one attempt, and raise `ProviderError` if it brings no reply."""


class ReplyStore(Protocol):
    """Where the replies about one document are kept."""

    def get(self, name: str) -> bytes | None: ...

    def put(self, name: str, data: bytes) -> None: ...
