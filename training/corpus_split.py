"""Splits labelled documents in two, so that no issuer is on both sides."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal

Half = Literal["tuning", "held_out"]


def half_of(group: str) -> Half:
    return "tuning" if hashlib.sha256(group.encode()).digest()[0] % 2 else "held_out"


def issuer_group(label: dict[str, Any]) -> str:
    """The first letters of the issuer's name, so that its branches and spellings stay together."""
    name = label["fields"].get("correspondent_name") or label["file"]
    first = name[0] if isinstance(name, list) else name
    return re.sub(r"[\W_]+", "", first.casefold())[: 6 if name != label["file"] else None]


def read_labels(path: Path, half: Half) -> list[dict[str, Any]]:
    labels = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [label for label in labels if half_of(issuer_group(label)) == half]
