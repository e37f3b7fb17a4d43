"""Groups printed names into correspondents. The outcome depends only on the names, never on their order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from docmind_assets.archive.correspondents import NameLink, Spelling
from docmind_assets.model.results import Identity, MatchStrategy
from docmind_assets.text.names import name_key

# An account that many different names print is a payment service's, or the owner's own.
MOST_NAMES_FOR_AN_IDENTIFIER = 8
SHORTEST_IBAN = 15


@dataclass(eq=False)
class Group:
    spellings: list[Spelling]
    given_name: str | None  # by a person
    candidates: set[str] = field(default_factory=set)

    @property
    def count(self) -> int:
        return sum(spelling.count for spelling in self.spellings)

    @property
    def identifiers(self) -> set[str]:
        return {identifier for spelling in self.spellings for identifier in spelling.identifiers}

    @property
    def name(self) -> str:
        """The commonest spelling of the commonest key; of equals, one in mixed case, then the fullest."""
        counts: Counter[str] = Counter()
        for spelling in self.spellings:
            counts[spelling.name_key] += spelling.count
        best = max(
            self.spellings,
            key=lambda one: (counts[one.name_key], one.count, not one.name.isupper(), len(one.name), one.name),
        )
        return self.given_name or best.name


def _vat_ids(identifiers: Iterable[str]) -> set[str]:
    return {identifier for identifier in identifiers if len(identifier) < SHORTEST_IBAN}


def _are_registered_apart(a: Group, b: Group) -> bool:
    first, second = _vat_ids(a.identifiers), _vat_ids(b.identifiers)
    return bool(first and second and not first & second)


class Clustering:
    def __init__(self, spellings: Sequence[Spelling], aliases: Mapping[str, str]) -> None:
        self._groups: dict[str, Group] = {}
        self._strategies: dict[str, MatchStrategy] = {}
        self._doubts: list[tuple[str, str]] = []
        named: dict[str, Group] = {}
        for spelling in spellings:
            key = spelling.name_key
            if key in aliases:
                self._groups[key] = named.setdefault(aliases[key], Group([], aliases[key]))
                self._strategies[key] = "alias"
            self._groups.setdefault(key, Group([], None)).spellings.append(spelling)

    def link(self, links: Sequence[NameLink]) -> None:
        relations = {(a, b): relation for a, b, relation in sorted(links) if {a, b} <= self._groups.keys()}
        for (a, b), shared in self._shared_identifiers().items():
            # One misattributed number must not join two firms, so unlike names need both a VAT id and an account.
            are_alike = (a, b) in relations or bool(set(a.split()) & set(b.split()))
            if are_alike or set() < _vat_ids(shared) < shared:
                self._join(a, b, "identifier")
            elif _vat_ids(shared):
                self._doubts.append((a, b))
        for (a, b), relation in relations.items():
            if _are_registered_apart(self._groups[a], self._groups[b]):
                continue
            if relation == "close":
                self._doubts.append((a, b))
            else:
                self._join(a, b, "llm" if relation == "llm" else "fuzzy")

    def identities(self) -> dict[str, Identity]:
        for a, b in self._doubts:
            pair = {self._groups[a], self._groups[b]}
            lesser, *greater = sorted(pair, key=lambda group: (bool(group.given_name), group.count, group.name))
            if greater and not lesser.given_name:
                lesser.candidates.add(greater[0].name)
        identities = {}
        for group in set(self._groups.values()):
            name = group.name
            orders = {order for spelling in group.spellings for order in spelling.day_orders}
            for key in {spelling.name_key for spelling in group.spellings}:
                identities[key] = Identity(
                    name=name,
                    strategy=self._strategy(key, group, name),
                    candidates=sorted(group.candidates),
                    day_order=next(iter(orders)) if len(orders) == 1 else None,
                )
        return identities

    def _strategy(self, key: str, group: Group, name: str) -> MatchStrategy:
        if group.candidates:
            return "review"
        if key != name_key(name):
            return self._strategies[key]
        return "exact" if group.count > 1 or group.given_name else "new"

    def _shared_identifiers(self) -> dict[tuple[str, str], set[str]]:
        keys: dict[str, set[str]] = defaultdict(set)
        for group in set(self._groups.values()):
            for spelling in group.spellings:
                for identifier in spelling.identifiers:
                    keys[identifier].add(spelling.name_key)
        shared: dict[tuple[str, str], set[str]] = defaultdict(set)
        for identifier, its_keys in keys.items():
            if len(its_keys) <= MOST_NAMES_FOR_AN_IDENTIFIER:
                for a, b in combinations(sorted(its_keys), 2):
                    shared[a, b].add(identifier)
        return dict(sorted(shared.items()))

    def _join(self, a: str, b: str, strategy: MatchStrategy) -> None:
        kept, joining = self._groups[a], self._groups[b]
        if kept is joining or (kept.given_name and joining.given_name):
            return
        kept.spellings += joining.spellings
        kept.given_name = kept.given_name or joining.given_name
        for spelling in joining.spellings:
            self._groups[spelling.name_key] = kept
        for key in (a, b):
            self._strategies.setdefault(key, strategy)
