"""Measures answers: python -m benchmarks.answers CORPUS SCORER [--half tuning] [--questions FILE] [--home FOLDER]

Ingests the corpus's contracts and asks with the `docmind` command, then prints the scorer's figures. Questions of a
file with "archive" in its name are asked of the whole archive, and the others of their own contract.
"""

import argparse
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, get_args

from benchmarks.accuracy import Row, ingest, read_rows
from training.corpus_split import Half, half_of


def ask(questions: list[Row], home: Path, *, of_archive: bool) -> list[Row]:
    keys = ("id", "question") if of_archive else ("id", "question", "document")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DOCMIND_")}
    with tempfile.TemporaryDirectory() as scratch:
        batch = Path(scratch, "questions.jsonl")
        batch.write_text("".join(json.dumps({key: row[key] for key in keys}) + "\n" for row in questions))
        command = [sys.executable, "-m", "docmind_assets", "ask", "--batch", str(batch)]
        return read_rows(subprocess.check_output(command, env=environment | {"DOCMIND_HOME": str(home)}).decode())


def report(path: Path, half: Half | None, home: Path, scorer: dict[str, Any]) -> None:
    rows = read_rows(path.read_text(encoding="utf-8"))
    questions = [row for row in rows if half in (None, half_of(row["document"]))]
    tally = scorer["Tally"]()
    scorer["score_answers"](questions, ask(questions, home, of_archive="archive" in path.name), tally)
    print(f"\n{path.parent.name}/{path.name}, {half or 'all'}")
    for name, figure in tally.figures().items():
        if name.startswith("all."):
            print(f"  {name.removeprefix('all.'):20} {figure['share']:7.1%}  of {figure['n']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--half", choices=get_args(Half), default="held_out")
    parser.add_argument("--questions", type=Path, nargs="+", help="other questions on the contracts, asked in full")
    parser.add_argument("--home", type=Path, help="keeps the archives here for the next run")
    arguments = parser.parse_args()
    scorer = runpy.run_path(str(arguments.scorer))
    with tempfile.TemporaryDirectory() as scratch:
        contracts, agreement = (Path(arguments.home or scratch, name) for name in ("contracts", "agreement"))
        ingest(arguments.corpus / "questions" / "contracts", contracts)
        for path in arguments.questions or []:
            report(path, None, contracts, scorer)
        if not arguments.questions:
            for name in ("questions.jsonl", "archive_questions.jsonl"):
                report(arguments.corpus / "questions" / name, arguments.half, contracts, scorer)
            ingest(arguments.corpus / "agreement" / "documents", agreement)
            report(arguments.corpus / "agreement" / "questions.jsonl", None, agreement, scorer)


if __name__ == "__main__":
    main()
