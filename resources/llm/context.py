"""Fits a prompt and its reply into a model's context, and notices when a server has cut the prompt instead."""

import re
from dataclasses import dataclass

from resources.llm.calls import MAX_OUTPUT_TOKENS

# Ollama's default on a small machine. OpenAI's protocol has no way to ask for it.
LOCAL_CONTEXT_TOKENS = 4096
SMALLEST_CONTEXT_TOKENS = 1024

# Small models spend a token on each digit and mark, and on each character of most other scripts.
_TOKEN = re.compile(r"[a-z]{1,4}|[A-Z][a-z]{1,3}|[A-Z]{1,2}|\s{2,}|[^ ]")
# One token can hold a long run of dashes, dots or blanks.
_RULED_LINE = re.compile(r"[\W_]{4,}")
_TEMPLATE_TOKENS = 40
_REPLY_SHARE = 0.25
_MARGIN = 1.1
# A smaller count is no context's size: the server leaves out what it had cached, or counts nothing.
_FEWEST_TOKENS_KEPT = 500


def estimate_tokens(text: str) -> int:
    """Rather too many than too few."""
    return len(_TOKEN.findall(text)) + _TEMPLATE_TOKENS


@dataclass(frozen=True)
class Context:
    """The tokens that a prompt and its reply have between them. None is more than any of our prompts needs."""

    tokens: int | None

    def holds(self, text: str) -> bool:
        return self.tokens is None or estimate_tokens(text) <= self.tokens * (1 - _REPLY_SHARE)

    def room_after(self, text: str) -> int:
        """The output cap. Some servers refuse a request whose prompt and cap together exceed the context."""
        if self.tokens is None:
            return MAX_OUTPUT_TOKENS
        return min(MAX_OUTPUT_TOKENS, self.tokens - round(estimate_tokens(text) * _MARGIN))

    def halved(self, text: str) -> "Context":
        """What to assume once `text` has proved too long."""
        asked_for = estimate_tokens(text) + MAX_OUTPUT_TOKENS
        return Context(min(self.tokens or asked_for, asked_for) // 2)


def was_truncated(text: str, tokens_read: int) -> bool:
    """Ollama drops the start of a prompt that is too long and replies as usual. Only its count shows that.

    It keeps the context's size, one token less, or (in later versions) half of it and two or three more.
    """
    if tokens_read < _FEWEST_TOKENS_KEPT:
        return False
    sent = estimate_tokens(text)
    if any(_is_context_size(tokens_read + spare) for spare in (0, 1)):
        return sent > 0.8 * tokens_read
    if any(_is_context_size(2 * (tokens_read - kept)) for kept in (2, 3)):
        return sent > 1.5 * tokens_read
    plain = _RULED_LINE.sub(" ", text)
    return tokens_read < min(0.55 * estimate_tokens(plain), len(plain) / 5)


def _is_context_size(tokens: int) -> bool:
    return tokens >= SMALLEST_CONTEXT_TOKENS and tokens.bit_count() == 1
