"""Lets a series of Dagster runs share what a resource opens: worker processes, or a provider's token budget."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

Kept = TypeVar("Kept")


class Lasting(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[Hashable, Any] = {}

    def keep(self, make: Callable[..., Kept], *arguments: Hashable, **options: Hashable) -> Kept:
        """Makes it once for the same arguments. If it has `close`, that is called at the end."""
        key = (make, arguments, frozenset(options.items()))
        if key not in self._kept:
            self._kept[key] = made = make(*arguments, **options)
            self.callback(getattr(made, "close", int))
        kept: Kept = self._kept[key]
        return kept


@contextmanager
def shared_or_own(shared: Lasting | None) -> Iterator[Lasting]:
    """With none to share, things last for this run alone."""
    with Lasting() as own:
        yield shared or own
