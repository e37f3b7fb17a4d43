"""Times questions on 10,000 documents: python -m benchmarks.ask CONTRACTS QUESTIONS.jsonl

The archive holds the contracts in the folder, filled up with generated invoices. Each line of the questions has a
`question` and the file name of its `document`.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.search import cpu_seconds, invoice_archive
from docmind_assets.answering.ask import Asker
from docmind_assets.archive.records import find_document

DOCUMENTS = 10_000
QUESTIONS = 30
COLD_QUESTIONS = 5


def warm_milliseconds(asker: Asker, question: str, document_id: str | None) -> float:
    asker.ask(question, document_id)
    started = time.process_time()
    asker.ask(question, document_id)
    return 1000 * (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", type=Path)
    parser.add_argument("questions", type=Path)
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.questions.read_text(encoding="utf-8").splitlines()]
    questions = dict(list({row["document"]: row["question"] for row in rows}.items())[:QUESTIONS])
    with tempfile.TemporaryDirectory() as scratch:
        archive = invoice_archive(Path(scratch), DOCUMENTS)
        cpu_seconds(["ingest", str(arguments.contracts)], archive.home)
        commands = [["ask", question, "--document", name] for name, question in questions.items()][:COLD_QUESTIONS]
        cold = median(cpu_seconds(command, archive.home) for command in commands)
        print(f"Cold `docmind ask` on a document never asked about: median {cold:.2f} CPU s")
        asker = Asker(archive)
        for scope, is_named in (("one document", True), ("the archive", False)):
            warm = median(
                warm_milliseconds(asker, question, find_document(archive, name) if is_named else None)
                for name, question in questions.items()
            )
            print(f"A question put again to {scope}: median {warm:.0f} CPU ms")


if __name__ == "__main__":
    main()
