from datetime import date

import pytest

from docmind_assets.archive.owner import Owner, stored_owner
from docmind_assets.pipeline import comparison, duplicates
from tests.paperwork import invoice, receipt

VAT = "VAT ID: DE136695976"


def comparable(desk):
    dumps = {record.id: record.model_dump(exclude={"paths"}) for record in desk.records()}
    for dump in dumps.values():
        del dump["metadata"]["intelligence"]["pipeline"]["durations_ms"]
    return dumps


def test_records_do_not_depend_on_the_order_of_arrival(desk, other_desk):
    files = {
        "a.txt": invoice("1", "Wexcombe Engineering Ltd", date="25/03/2026"),
        "b.txt": invoice("2", "WEXCOMBE ENGINEERING", date="04/05/2026"),
        "c.txt": invoice("3", "Wexc0mbe Engineering Ltd"),
        "d.txt": invoice("3", "Wexcombe Engineering Ltd", footer="Thank you."),
        "e.txt": invoice("77", "Ada Quill", to="Halden Print GmbH"),
        "f.txt": invoice("9", "Norvik Ltd"),
    }
    desk.ingest(files)
    for name in reversed(files):
        other_desk.ingest({name: files[name]})
    assert comparable(desk) == comparable(other_desk)
    assert {desk.record(f"{name}.txt").correspondent_name for name in "abcd"} == {"Wexcombe Engineering Ltd"}


def test_different_firms_stay_apart(desk):
    names = ["ING N.V.", "Booking B.V.", "Halder Druck GmbH", "Holder Druck GmbH"]
    desk.ingest({f"{number}.txt": invoice(number, name) for number, name in enumerate(names, 100)})
    assert {record.correspondent_name for record in desk.records()} == set(names)


def test_a_shared_vat_id_joins_related_names_and_questions_unrelated_ones(desk):
    desk.ingest(
        {
            "a.txt": invoice("11", "Halden Print GmbH", footer=VAT),
            "b.txt": invoice("12", "Halden Print GmbH", footer=VAT),
            "c.txt": invoice("13", "Halden Media GmbH", footer=VAT),
            "d.txt": invoice("14", "Ostler Freight GmbH", footer=VAT),
        }
    )
    joined, doubted = desk.record("c.txt"), desk.record("d.txt")
    assert joined.correspondent_name == "Halden Print GmbH"
    assert joined.metadata.intelligence.correspondent_resolution.strategy == "identifier"
    assert doubted.correspondent_name == "Ostler Freight GmbH"
    assert "similar_correspondent" in doubted.review_reasons


def test_the_owner_is_inferred_and_their_own_invoice_names_the_customer(desk):
    desk.ingest({"out.txt": invoice("77", "Ada Quill", to="Halden Print GmbH")})
    assert desk.record("out.txt").correspondent_name == "Ada Quill"
    desk.ingest({"a.txt": invoice(), "b.txt": invoice("5", "Ostler Freight GmbH")})
    assert stored_owner(desk.archive) == Owner(("Ada Quill",), is_inferred=True)
    outgoing = desk.record("out.txt")
    assert (outgoing.correspondent_name, outgoing.is_outgoing) == ("Halden Print GmbH", True)


def test_own_names_outrank_the_inferred_owner(desk):
    desk.settings["own_names"] = ["Norvik Ltd"]
    desk.ingest({"a.txt": invoice(), "b.txt": invoice("5", "Ostler Freight GmbH")})
    assert desk.record("a.txt").correspondent_name == "Ada Quill"


def test_another_document_of_the_correspondent_settles_day_and_month(desk):
    desk.ingest({"open.txt": invoice(date="04/09/2026").replace("€", "").replace("VAT", "Tax")})
    assert any("day" in reason or "date" in reason for reason in desk.record("open.txt").review_reasons)
    desk.ingest({"clear.txt": invoice("2042", date="05/23/2026").replace("€", "").replace("VAT", "Tax")})
    settled = desk.record("open.txt")
    assert settled.issue_date == date(2026, 4, 9)
    assert not any("day" in reason or "date" in reason for reason in settled.review_reasons)


@pytest.mark.parametrize(
    ("first", "second", "duplicates"),
    [
        (invoice(), invoice(footer="Printed again from the portal."), 1),
        (invoice(), invoice().replace("\n", "\r\n"), 1),
        (invoice(), invoice("2042", date="14 April 2026"), 0),
        (invoice(), invoice("2042"), 0),
        (invoice(), invoice(date="14 April 2026"), 0),
        (receipt(), receipt(item="Rye 1oaf"), 1),
        (receipt(), receipt(time="16:40"), 0),
        (invoice(date="1 March 2026"), invoice(date="3 March 2026"), 1),
        (invoice(date="1 March 2026", footer="1 of 3"), invoice(date="3 March 2026", footer="2 of 3"), 0),
        (invoice(), invoice("", "Ostler Freight GmbH"), 0),
    ],
)
def test_copies_are_duplicates_and_repeat_purchases_are_not(desk, first, second, duplicates):
    desk.ingest({"a.txt": first, "b.txt": second})
    assert sum(record.duplicate_of is not None for record in desk.records()) == duplicates


def test_a_text_that_fits_two_tickets_does_not_make_one_of_them_in_any_order(desk, other_desk):
    files = {f"for {name}.txt": receipt() + name for name in ("Passenger Ada", "Passenger Ben", "")}
    desk.ingest(files)
    for name in reversed(files):
        other_desk.ingest({name: files[name]})
    assert sum(record.duplicate_of is None for record in desk.records()) == 2
    assert comparable(desk) == comparable(other_desk)


def test_many_texts_are_compared_once_and_with_the_archive_free(desk, monkeypatch):
    locked, load_paper = [], duplicates.load_paper
    monkeypatch.setattr(comparison, "COMPARED_AT_ONCE", 1)
    monkeypatch.setattr(
        duplicates,
        "load_paper",
        lambda archive, *rest: locked.append(archive.database.is_in_block) or load_paper(archive, *rest),
    )
    desk.ingest({"a.txt": invoice(), "b.txt": invoice(footer="Again.")})
    assert (locked, sum(record.duplicate_of is None for record in desk.records())) == ([False, False], 1)


def test_a_reused_file_name_supersedes_only_an_edited_document(desk):
    undated = {total: receipt(time="", total=total) for total in ("40.00", "65.00")}
    desk.ingest({"scan.txt": undated["40.00"], "invoice.txt": invoice()})
    desk.ingest({"scan.txt": undated["65.00"], "invoice.txt": invoice(net="150.00")})
    assert sorted(record.amount for record in desk.records() if not record.superseded_by) == [40, 65, 180]


def test_a_copy_with_another_total_goes_to_review(desk):
    desk.ingest({"a.txt": invoice(), "b.txt": invoice(net="700.00")})
    [copy] = [record for record in desk.records() if record.duplicate_of]
    assert "possible_duplicate" in copy.review_reasons
