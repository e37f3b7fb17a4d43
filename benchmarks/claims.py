"""Measures the judge on labelled claims: python -m benchmarks.claims CLAIMS.jsonl [--half tuning] [--rules-only]

Each line has `claim`, `context` (passages), `label` and `labels` (who labelled it).
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any, get_args

from docmind_assets.answering.judge.claims import Judge
from docmind_assets.settings import load_settings
from training.corpus_split import Half, half_of


def group_of(row: dict[str, Any]) -> str:
    """Public claims repeat a few sentences over many contracts; the others vary one clause."""
    return str(row["claim"]) if row["labels"] == "public" else "\n".join(row["context"])


def report(judge: Judge, rows: list[dict[str, Any]]) -> None:
    outcomes: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {True: [], False: []})
    seconds = []
    for row in rows:
        started = time.process_time()
        is_accepted = judge.check(row["claim"], row["context"]).verdict == "supported"
        seconds.append(time.process_time() - started)
        is_true = row["label"] == "supported"
        outcomes[row["labels"]][is_true].append(is_accepted == is_true)
    for labels, by_truth in sorted(outcomes.items()):
        accepted, rejected = mean(by_truth[True]), mean(by_truth[False])
        print(
            f"{labels}: balanced accuracy {(accepted + rejected) / 2:.3f}; true accepted {accepted:.3f} "
            f"of {len(by_truth[True])}, false rejected {rejected:.3f} of {len(by_truth[False])}"
        )
    print(f"CPU seconds for a claim: median {median(seconds):.3f}, mean {mean(seconds):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--half", choices=get_args(Half), default="held_out")
    parser.add_argument("--rules-only", action="store_true", help="as when the model cannot be had")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.claims.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as empty:
        settings = load_settings(home=empty, **({"models_folder": empty} if arguments.rules_only else {}))
        report(Judge(settings), [row for row in rows if half_of(group_of(row)) == arguments.half])


if __name__ == "__main__":
    main()
