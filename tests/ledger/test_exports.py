import csv
import io
import json
import re
import zipfile
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

from docmind_assets.model.results import Extraction
from docmind_assets.model.tables import LineItem, TaxLine
from tests.ledger.books import id_of

HOSTILE = '=HYPERLINK("x")/../Müller'
MANUAL = Path(__file__).parents[2] / "docs" / "bookkeeping.md"


@pytest.fixture(autouse=True)
def paperwork(books):
    lines = Extraction(
        line_items=[LineItem(description="Shelf", amount="1000.00")], tax_lines=[TaxLine(rate=20, tax_amount="200")]
    )
    books.bill("a.pdf", HOSTILE, "2026-03-01", "1200.50", "007", extraction=lines)
    books.bill("copy.pdf", HOSTILE, "2026-03-01", "1200.50", "007")
    books.set("copy.pdf", "duplicate_of", id_of("a.pdf"))
    books.bill("credit.pdf", HOSTILE, "2026-03-02", "-0.50", "<r>x</r>", subtype="credit_note")
    books.bill("yen.pdf", "Kumo KK", "2025-04-01", "12000", currency="JPY")
    books.bill("own.pdf", "Pell Books", "2026-03-03", "900.00", is_outgoing=True)
    books.add("broken.pdf", None, status="quarantined", error="Damaged.")


def csv_rows(result, separator=","):
    assert result.stdout_bytes.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig")), delimiter=separator))


def test_json_lines_hold_every_document(desk):
    records = [json.loads(line) for line in desk.run("export --format jsonl").stdout.splitlines()]
    assert len(records) == 6 and {record["status"] for record in records} == {"archived", "quarantined"}
    assert len(desk.run("export --year 2025").stdout.splitlines()) == 1


def test_csv_keeps_text_as_text_and_numbers_as_numbers(desk):
    rows = {row["file"]: row for row in csv_rows(desk.run("export --format csv"))}
    assert rows["a.pdf"]["correspondent_name"] == f"'{HOSTILE}"
    assert [rows[name]["amount"] for name in ("a.pdf", "credit.pdf", "yen.pdf")] == ["1200.50", "-0.50", "12000"]
    assert [rows[name]["counted_as"] for name in ("a.pdf", "copy.pdf", "own.pdf")] == ["spending", "", "income"]


@pytest.mark.parametrize("language", ["de", "fr", "nl", "es", "it"])
def test_csv_suits_the_excel_of_its_language(desk, language):
    (desk.settings["home"] / "docmind.toml").write_text(f'language = "{language}"')
    [spent, earned] = csv_rows(desk.run("export --summary month --year 2026"), ";")
    assert (spent["month"], spent["amount"], earned["amount"]) == ("2026-03", "1200,00", "900,00")


def test_a_workbook_has_real_dates_numbers_and_summaries(desk, tmp_path):
    desk.run("export --year 2026 --output", tmp_path / "books.XLSX")
    workbook = openpyxl.load_workbook(io.BytesIO((tmp_path / "books.XLSX").read_bytes()))
    assert workbook.sheetnames == ["Documents", "By month", "By correspondent", "By type"]
    sheet = workbook["Documents"]
    assert (sheet["A2"].value, sheet["E2"].value, sheet["F2"].value) == (datetime(2026, 3, 1), "007", 1200.5)
    assert (sheet["B2"].value, sheet["B2"].data_type) == (HOSTILE, "s")
    assert sheet["E4"].value.strip() == "<r>x</r>"
    assert sheet.auto_filter.ref
    assert list(workbook["By month"].values)[1] == ("2026-03", "spending", "EUR", 2, 1200, 0)


def test_a_bundle_has_the_originals_under_the_names_in_its_workbook(desk, tmp_path):
    assert "holds a workbook" in desk.run("export --bundle --format csv", status=2).output
    desk.run("export --bundle --output", tmp_path / "tax.zip")
    with zipfile.ZipFile(tmp_path / "tax.zip") as bundle:
        header, *rows = openpyxl.load_workbook(io.BytesIO(bundle.read("documents.xlsx")))["Documents"].values
        assert {row[header.index("file")] for row in rows} == set(bundle.namelist()) - {"documents.xlsx"}
        assert bundle.read("spending/2026-03-01_HYPERLINK-x-Müller_invoice_007.pdf") == b"a.pdf"
        assert bundle.read("income/2026-03-03_Pell-Books_invoice.pdf") == b"own.pdf"


def test_a_failed_export_leaves_the_earlier_file(books, desk, tmp_path):
    target = tmp_path / "out" / "tax.zip"
    assert "does not exist" in desk.run("export --bundle", target, status=1).output
    target.parent.mkdir()
    target.write_bytes(b"earlier")
    books.archive.store.folder(id_of("yen.pdf")).original.unlink()
    assert "yen.pdf is missing" in desk.run("export --bundle", target, status=1).output
    assert [path.read_bytes() for path in target.parent.iterdir()] == [b"earlier"]


def test_the_views_have_the_columns_that_the_manual_names(books):
    documented = re.findall(r"^\| `(\w+)` \| [^|]+ \| (`.+`) \|$", MANUAL.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(documented) == 8
    with books.archive.reading() as connection:
        for view, columns in documented:
            actual = {column[0] for column in connection.execute(f"FROM {view}").description}
            assert set(re.findall(r"`(\w+)`", columns)) <= actual, view
        for query in re.findall(r"```sql\n(.+?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL):
            assert connection.execute(query).fetchall(), query
        assert connection.execute("SELECT description, amount FROM line_items").fetchall() == [("Shelf", Decimal(1000))]
