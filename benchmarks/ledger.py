"""Times sums, payment matching and exports: python -m benchmarks.ledger [--documents 100000] [--home FOLDER]

One invoice is ingested, and its record is copied with other ids, suppliers, dates and amounts. Statements pay half.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median

from docmind_assets.answering.records.answer import answer_from_records
from docmind_assets.answering.records.check import check_against_records
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.ledger.deadlines import record_deadlines
from docmind_assets.ledger.exports.export import export
from docmind_assets.ledger.payments import match_payments
from docmind_assets.ledger.totals import totals
from docmind_assets.settings import load_settings
from tests.paperwork import invoice

QUESTIONS = (
    "How much did I spend in total?",
    "What did I spend with Supplier S17 in 2024?",
    "Largest invoice of 2025?",
)
BATCH = 10_000

COPY_INVOICES = """
INSERT INTO records SELECT records.* REPLACE (
    sha256(i::VARCHAR) AS document_id, 'Supplier S' || i % 1000 AS correspondent_name,
    'R-' || 100000 + i AS reference_number,
    DATE '2017-01-01' + (i * 7 % 3650)::INTEGER AS issue_date, DATE '2017-01-15' + (i * 7 % 3650)::INTEGER AS due_date,
    (100 + i * 7919 % 50000) / 100 AS amount, replace(record, document_id, sha256(i::VARCHAR)) AS record
) FROM (FROM records WHERE reference_number = '2041') AS records, range($1, $2) AS numbers(i)"""
LINK = """
INSERT INTO document_paths SELECT document_id, '/' || reference_number || '.pdf', NULL
FROM records ANTI JOIN document_paths USING (document_id);
INSERT INTO bank_rows SELECT 'statement' || strftime(due_date, '%Y%m'), rowid, due_date,
    'Transfer ' || correspondent_name || ' ' || reference_number, -amount, 1, true
FROM records WHERE rowid % 2 = 1;
INSERT INTO records SELECT records.* REPLACE (statement AS document_id, 'bank_statement' AS document_type)
FROM (FROM records WHERE reference_number = '2041') AS records,
    (SELECT DISTINCT document_id AS statement FROM bank_rows)"""


def fill(home: Path, documents: int) -> None:
    (home / "inbox").mkdir(parents=True)
    (home / "inbox" / "invoice.txt").write_text(invoice(), encoding="utf-8")
    command = [sys.executable, "-c", "from docmind_assets.cli import main; main()", "ingest", str(home / "inbox")]
    subprocess.run(command, env=os.environ | {"DOCMIND_HOME": str(home)}, check=True, capture_output=True)
    archive = Archive(load_settings(home=home))
    for start in range(0, documents, BATCH):
        with archive.writing() as connection:
            connection.execute(COPY_INVOICES, [start, min(start + BATCH, documents)])
    with archive.writing() as connection:
        connection.execute(LINK)
    report("match all payments", partial(match_payments, archive))


def report(name: str, work: Callable[[], object], runs: int = 1) -> None:
    wall, cpu = [], []
    for _ in range(runs):
        started = time.perf_counter(), time.process_time()
        work()
        wall.append(time.perf_counter() - started[0])
        cpu.append(time.process_time() - started[1])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{name:50} {median(wall) * 1000:8.0f} ms, {median(cpu) * 1000:8.0f} ms CPU, peak so far {peak} MB")


def ask(archive: Archive, question: str) -> None:
    with archive.reading():
        answer = answer_from_records(question, archive)
        assert answer and answer.count, answer
        assert all(claim.verdict == "supported" for claim in check_against_records(answer, archive))


def change_one(archive: Archive) -> None:
    with archive.writing() as connection:
        connection.execute("UPDATE bank_rows SET amount = amount - 1 WHERE position = 1")
        match_payments(archive)


def measure(archive: Archive) -> None:
    with archive.database.kept_open():
        for question in QUESTIONS:
            report(question, partial(ask, archive, question), runs=9)
        report("totals by month", partial(totals, archive, DocumentFilter(), "month"), runs=9)
        report("match after one change", partial(change_one, archive), runs=3)
        report("deadlines", partial(record_deadlines, archive, date(2026, 12, 1)), runs=3)
    for file_format in ("csv", "xlsx", "jsonl"):
        with Path(os.devnull).open("wb") if file_format != "xlsx" else tempfile.TemporaryFile() as output:
            report(f"export as {file_format}", partial(export, archive, DocumentFilter(), file_format, output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="Keep the archive here, and use it again.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = arguments.home or Path(scratch) / "home"
        if not home.exists():
            fill(home, arguments.documents)
        measure(Archive(load_settings(home=home)))


if __name__ == "__main__":
    main()
