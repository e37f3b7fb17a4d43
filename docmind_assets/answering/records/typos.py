"""Mends a slip of the fingers in a word that means nothing as typed."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from docmind_assets.answering.records.terms import Term, Token

# A short word is one slip away from too many others, and from names: "Shell" is not "sell".
_SHORTEST_SWAPPED = 4
_SHORTEST_OTHERWISE = 8


def mended(tokens: Sequence[Token], terms: Sequence[Term], known: frozenset[str]) -> list[Token]:
    unknown = {term.value for term in terms if term.kind == "unknown" and term.value not in known}
    return [_mended(token, known) if token.word in unknown else token for token in tokens]


def _mended(token: Token, known: frozenset[str]) -> Token:
    may_be_a_name = not token.text.islower() and len(token.word) < _SHORTEST_OTHERWISE
    meant = set() if may_be_a_name else set(known.intersection(_respellings(token.word)))
    return token._replace(word=meant.pop()) if len(meant) == 1 else token


def _respellings(word: str) -> Iterator[str]:
    """With two letters swapped, a doubled one single, or a dropped one put back. Another letter is another word."""
    for at in range(1, len(word)):
        if len(word) >= _SHORTEST_SWAPPED:
            yield word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
        if len(word) >= _SHORTEST_OTHERWISE:
            yield from (word[:at] + letter + word[at:] for letter in ascii_lowercase)
            if word[at] == word[at - 1]:
                yield word[:at] + word[at + 1 :]
