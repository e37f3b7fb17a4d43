"""Whatever a person does to one copy or version, the purchase counts once and the work is kept."""

import pytest

from docmind_assets.archive import comparisons, decisions
from docmind_assets.archive.comparisons import Duplicate, Likeness
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.errors import InvalidValueError
from docmind_assets.pipeline import edits
from tests.paperwork import invoice, receipt


def counted(desk):
    return [record for record in desk.records(DocumentFilter()) if not record.duplicate_of]


def pair(desk, second):
    desk.ingest({"a.txt": invoice(), "b.txt": second})
    copy, original = sorted(desk.records(), key=lambda record: record.duplicate_of is None)
    return copy.id, original.id


@pytest.mark.parametrize("which", [0, 1])
@pytest.mark.parametrize(("field", "value"), [("date", "2026-03-15"), ("amount", "7"), ("type", "receipt")])
def test_the_corrected_copy_is_the_one_that_counts(desk, which, field, value):
    edited = pair(desk, invoice(footer="Again."))[which]
    edits.set_field(desk.archive, edited, field, value)
    desk.ingest({"c.txt": invoice() + "\n", "d.txt": invoice(footer="Again.") + "\n"})
    assert [record.id for record in counted(desk)] == [edited]


def test_a_person_can_swap_copy_and_original_and_undo_it(desk):
    copy, original = pair(desk, invoice(footer="Again."))
    edits.set_field(desk.archive, original, "duplicate_of", copy)
    assert [record.id for record in counted(desk)] == [copy]
    with pytest.raises(InvalidValueError):
        edits.set_field(desk.archive, copy, "duplicate_of", original)
    edits.undo(desk.archive, original)
    assert [record.id for record in counted(desk)] == [original]


def test_a_decision_on_a_doubtful_copy_holds_through_later_edits_and_can_be_undone(desk):
    copy, original = pair(desk, invoice(net="700.00"))
    edits.accept_review(desk.archive, copy)
    edits.undo(desk.archive, copy)
    assert [record.id for record in desk.records(DocumentFilter(needs_review=True))] == [copy]
    edits.accept_review(desk.archive, copy)
    edits.set_field(desk.archive, copy, "date", "2026-03-14")
    assert [record.id for record in counted(desk)] == [original]
    edits.set_field(desk.archive, copy, "duplicate_of", "none")
    assert len(counted(desk)) == 2


def test_a_new_version_inherits_the_corrections_of_what_still_reads_the_same(desk):
    desk.ingest({"a.txt": invoice()})
    corrections = {"paid": "yes", "tags": "office", "reference": "X-9", "amount": "99"}
    edits.set_fields(desk.archive, desk.id("a.txt"), corrections)
    desk.ingest({"a.txt": invoice(net="150.00")})
    [latest] = counted(desk)
    assert (latest.paid, latest.tags, latest.reference_number, latest.amount) == (None, ["office"], "X-9", 180)


def test_versions_stay_linked_past_a_half_written_one_and_are_removed_together(desk):
    desk.ingest({"a.txt": invoice(), "stays-empty.txt": b""})
    for content in (b"", invoice(net="150.00")):
        desk.ingest({"a.txt": content})
    assert [record.amount for record in desk.records(DocumentFilter())] == [180]
    desk.run("remove --yes a.txt")
    assert [record.status for record in desk.records()] == ["quarantined"]


def test_a_pair_that_counts_twice_meanwhile_stays_settled_either_way(desk):
    desk.ingest({"a.txt": invoice(), "b.txt": invoice(date="14 April 2026")})
    [asked] = desk.records(DocumentFilter(needs_review=True))
    assert (asked.review_reasons, len(counted(desk))) == (["possible_duplicate"], 2)
    edits.accept_review(desk.archive, asked.id)
    assert (desk.records(DocumentFilter(needs_review=True)), len(counted(desk))) == ([], 2)
    edits.set_field(desk.archive, asked.id, "duplicate_of", "b.txt")
    assert [record.id for record in counted(desk)] == [desk.id("b.txt")]


def test_a_stored_false_duplicate_is_decided_again_despite_an_edit(desk):
    desk.ingest({"a.txt": receipt(), "b.txt": receipt(item="Baguette")})
    archive, first, second = desk.archive, desk.id("a.txt"), desk.id("b.txt")
    edits.set_field(archive, first, "tags", "office")
    comparisons.store_duplicates(archive, [second], {second: Duplicate(first, Likeness.SAME)})
    edits.set_field(archive, first, "title", "Bread")
    assert (len(counted(desk)), desk.record("a.txt").tags) == (2, ["office"])


def test_a_stored_false_version_is_decided_again_and_gives_back_what_it_inherited(desk):
    desk.ingest({"scan.txt": invoice()})
    archive, old = desk.archive, desk.id("scan.txt")
    edits.set_field(archive, old, "paid", "yes")
    desk.ingest({"scan.txt": invoice("2042")})
    new = desk.id("scan.txt")
    comparisons.store_version(archive, old, new, is_version=True)
    decisions.log_edit(archive, new, "paid", "set", None, "true")
    decisions.store_override(archive, new, "paid", "true")
    edits.set_field(archive, new, "tags", "office")
    assert {record.id: record.paid for record in counted(desk)} == {old: True, new: None}
    assert desk.record("scan.txt").tags == ["office"]


def test_a_document_told_apart_from_one_still_has_its_own_later_copy_found(desk):
    copy, original = pair(desk, invoice() + "\n")
    edits.set_field(desk.archive, copy, "duplicate_of", "none")
    desk.ingest({"c.txt": invoice() + "\n\n"})
    assert {record.id for record in counted(desk)} == {copy, original}
