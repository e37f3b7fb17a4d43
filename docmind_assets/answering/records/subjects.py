"""Narrows a selection to the documents about something: "electricity", "my liability insurance"."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from docmind_assets.answering.records.query import NotUnderstood
from docmind_assets.answering.records.terms import Term
from docmind_assets.answering.records.vocabulary import subject_words
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.catalog import Catalog, contract_parties, likely_owners
from docmind_assets.archive.entries import Entry, entry_ids, get_entries
from docmind_assets.archive.records import iter_records
from docmind_assets.archive.selection import Selection
from docmind_assets.model.registry import BOOKED_TYPES
from docmind_assets.text.names import is_own_name, plain_words

# One supplier may sell several of these, and name them all on its letterhead.
_SUPPLIES = ("electricity", "gas", "water", "heating")
_CONNECTIONS = ("phone", "internet")
UTILITIES = tuple(f"subject:{name}" for name in (*_SUPPLIES, *_CONNECTIONS))
# Firms name themselves after these, so "my dentist" can be found among the correspondents.
_TRADES = (
    *("accountant", "bookshop", "cleaner", "courier", "dentist", "gym"),
    *("hosting", "movers", "pharmacy", "plumber", "stationer", "vet"),
)
_UTILITY_TAGS = frozenset({"energy", "energie", "water", "wasser", "telecom", "telekommunikation"})
_MOST_READ = 2000
_MOST_CONTRACTS_READ = 40
_OPENING = 1200  # characters in which a contract or policy says what it is for
_HEAD = 300  # characters of letterhead and title
_SHORT = 4


def without_others_contracts(archive: Archive, selection: Selection) -> Selection:
    """Other people's contracts are kept to be read: their clauses answer better than a date does."""
    owners = likely_owners(archive)
    others = {
        one for one, parties in contract_parties(archive) if not any(is_own_name(name, owners) for name in parties)
    }
    return replace(selection, ids=tuple(one for one in entry_ids(archive, selection) if one not in others))


def narrow_agreements(archive: Archive, selection: Selection, subjects: Sequence[Term]) -> Selection:
    """To the contracts or policies whose opening names every subject."""
    ids = entry_ids(archive, selection)
    if len(ids) > _MOST_CONTRACTS_READ:
        ids = list(without_others_contracts(archive, selection).ids or ())
    if len(ids) > _MOST_CONTRACTS_READ:
        raise NotUnderstood("too_many", subjects)
    openings = {one: _plain(_first_page(archive, one)[:_OPENING]) for one in ids}
    kept = tuple(one for one, text in openings.items() if all(_mentions(text, subject) for subject in subjects))
    if not kept:
        raise NotUnderstood("no_subject", subjects)
    # "My liability cover" is the policy with that heading, not a contract with such a clause.
    headed = tuple(one for one in kept if all(_mentions(openings[one][:_HEAD], subject) for subject in subjects))
    return replace(selection, ids=headed or kept)


def narrow_bookings(archive: Archive, selection: Selection, subjects: Sequence[Term], catalog: Catalog) -> Selection:
    """Only where the subject describes whole documents: a total for some of their line items would be a guess."""
    utilities = [subject for subject in subjects if subject.means(*UTILITIES)]
    for subject in subjects:
        if subject in utilities:
            continue
        if selection.correspondents:
            if not _describes_all(archive, selection, subject):
                raise NotUnderstood("not_understood", [subject])
        elif names := _named_after(subject, catalog):
            selection = replace(selection, correspondents=names)
        else:
            raise NotUnderstood("not_understood", [subject])
    return _narrow_utilities(archive, selection, utilities, catalog) if utilities else selection


def without_subjects(archive: Archive, selection: Selection, subjects: Sequence[Term], catalog: Catalog) -> Selection:
    if subjects and not (selection.types and set(selection.types) <= set(BOOKED_TYPES)):
        raise NotUnderstood("not_understood", subjects)
    ids = {one for term in subjects for one in entry_ids(archive, narrow_bookings(archive, selection, [term], catalog))}
    return replace(selection, without_ids=tuple(sorted(ids)) or None)


def _named_after(subject: Term, catalog: Catalog) -> tuple[str, ...]:
    names = (name for name in catalog.kinds if name and catalog.sides_of((name,)))
    return tuple(name for name in names if _mentions(_plain(name), subject)) if subject.value in _TRADES else ()


def _describes_all(archive: Archive, selection: Selection, subject: Term) -> bool:
    if subject.kind == "subject" and all(_mentions(_plain(name), subject) for name in selection.correspondents or ()):
        return True
    ids = entry_ids(archive, selection)
    if not 0 < len(ids) <= _MOST_READ:
        return False
    for record in iter_records(archive, ids):
        extraction = record.extraction
        items = extraction.line_items if extraction else []
        is_described = bool(items) and all(_mentions(_plain(item.description), subject) for item in items)
        is_left_out = record.subtype in ("reminder", "payment_receipt") or (selection.periods and not record.issue_date)
        if not (is_described or is_left_out):
            return False
    return True


def _narrow_utilities(archive: Archive, selection: Selection, wanted: Sequence[Term], catalog: Catalog) -> Selection:
    """A document that names no utility, such as a credit note, goes with its supplier's other bills."""
    entries = _utility_entries(archive, selection, wanted, catalog)
    about = {entry.id: _utilities_of(_plain(_first_page(archive, entry.id))) for entry in entries}
    by_supplier: dict[str | None, set[str]] = defaultdict(set)
    for entry in entries:
        by_supplier[entry.correspondent_name] |= about[entry.id]
    names = {subject.value for subject in wanted}
    kept = [entry.id for entry in entries if names & (about[entry.id] or by_supplier[entry.correspondent_name])]
    if entries and not kept:
        raise NotUnderstood("no_subject", wanted)
    return replace(selection, ids=tuple(kept))


def _utility_entries(archive: Archive, selection: Selection, wanted: Sequence[Term], catalog: Catalog) -> list[Entry]:
    suppliers = tuple(name for name in catalog.kinds if name and "utility_bill" in catalog.types_of((name,)))
    choices = [selection]
    if not selection.correspondents:
        choices = [replace(selection, correspondents=suppliers), replace(selection, types=("utility_bill",))]
        if not selection.tags:
            choices.append(replace(selection, tags=tuple(_UTILITY_TAGS)))
    ids = sorted({one for choice in choices for one in entry_ids(archive, choice)})
    if len(ids) > _MOST_READ:
        raise NotUnderstood("too_many", wanted)
    return get_entries(archive, ids)


def _utilities_of(text: str) -> set[str]:
    counts = {name: _count(text, subject_words(name)) for name in (*_SUPPLIES, *_CONNECTIONS)}
    most = max(counts[name] for name in _SUPPLIES)
    # Every bill prints a telephone number and an internet address.
    if most:
        return {name for name in _SUPPLIES if counts[name] == most}
    return {name for name in _CONNECTIONS if 2 * counts[name] >= max(counts.values()) > 0}


def _mentions(text: str, subject: Term) -> bool:
    return _count(text, subject_words(subject.value) or (subject.value,)) > 0


def _count(text: str, words: Sequence[str]) -> int:
    """A long word may be inside a compound, a shorter one may start it, and the shortest must stand alone."""
    padded = (word if len(word) > _SHORT else f" {word}" if len(word) == _SHORT else f" {word} " for word in words)
    return sum(text.count(word) for word in padded)


def _first_page(archive: Archive, document_id: str) -> str:
    return "".join(page.text for page in archive.parsed(document_id).pages[:1])


def _plain(text: str) -> str:
    return f" {' '.join(plain_words(text))} "
