"""A question's terms, and a record of which of them have been accounted for."""

from collections.abc import Iterator, Sequence

from docmind_assets.answering.records.terms import Term

# These say nothing on their own; they only colour the terms around them.
_HARMLESS = (
    *("person", "what", "earlier", "modal", "already", "still", "last_day", "comma", "dash", "and"),
    *("from", "to", "towards", "by", "with", "outward", "by_bank"),
)


class Sentence:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = list(terms)
        self._used: set[int] = set()

    def said(self, *names: str) -> bool:
        """Whether any term means one of these, be it used or not."""
        return any(term.means(*names) for term in self.terms)

    def find(self, *names: str) -> list[int]:
        """The positions of the unused terms that mean one of these."""
        return [at for at, term in enumerate(self.terms) if at not in self._used and term.means(*names)]

    def take(self, *names: str) -> list[Term]:
        return self.use(*self.find(*names))

    def use(self, *positions: int) -> list[Term]:
        self._used.update(positions)
        return [self.terms[at] for at in positions]

    def is_at(self, at: int, *names: str) -> bool:
        return 0 <= at < len(self.terms) and at not in self._used and self.terms[at].means(*names)

    def take_runs(self, *patterns: str) -> Iterator[list[Term]]:
        """Each run of unused terms that fits: one pattern for each term, its names separated by |."""
        for start in range(len(self.terms)):
            if all(self.is_at(start + step, *pattern.split("|")) for step, pattern in enumerate(patterns)):
                yield self.use(*range(start, start + len(patterns)))

    def has_run(self, *patterns: str) -> bool:
        """As `take_runs`, but it uses nothing up and sees used terms too."""
        runs = zip(*(self.terms[step:] for step in range(len(patterns))), strict=False)
        return any(all(t.means(*p.split("|")) for t, p in zip(run, patterns, strict=True)) for run in runs)

    @property
    def unaccounted(self) -> list[Term]:
        unused = ((at, term) for at, term in enumerate(self.terms) if at not in self._used)
        return [term for at, term in unused if not self._is_harmless(at)]

    def _is_harmless(self, at: int) -> bool:
        term, following = self.terms[at], self.terms[at + 1 : at + 2]
        if term.means("step:0"):  # "current costs" are only some of the costs
            return not (following and following[0].means("verb:cost", "verb:spend"))
        return term.means(*_HARMLESS) or self._is_particle(at)

    def _is_particle(self, at: int) -> bool:
        """A preposition with no object, as in "läuft ... ab" or "über welchen Betrag"."""
        following = self.terms[at + 1 : at + 2]
        is_bare = not following or following[0].means(
            "verb:bill", "verb:paid", "comma", "and", "ask:how_much", "ask:which"
        )
        if [term.kind for term in self.terms[at + 1 : at + 3]] == ["and", "period"]:  # "before and after June"
            return False
        return is_bare and self.terms[at].means("since", "before", "after", "over", "until", "per")
