"""Asset checks: whether the archive as a whole looks healthy."""

from collections.abc import Iterator

import dagster as dg

from docmind_assets.archive.integrity import broken_invariants
from docmind_assets.archive.records import archive_counts
from docmind_assets.assets.resources import ArchiveResource
from docmind_assets.pipeline.steps import RECORDS

HIGHEST_QUARANTINE_RATE = 0.1
HIGHEST_REVIEW_RATE = 0.4


def _rate_check(name: str, count: int, total: int, highest: float) -> dg.AssetCheckResult:
    rate = count / total if total else 0.0
    return dg.AssetCheckResult(
        check_name=name,
        passed=rate <= highest,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"rate": round(rate, 3), "documents": count, "of": total},
    )


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(name, asset=RECORDS, description=description)
        for name, description in {
            "quarantine_rate": f"At most {HIGHEST_QUARANTINE_RATE:.0%} of the files are unreadable.",
            "review_rate": f"At most {HIGHEST_REVIEW_RATE:.0%} of the records wait for a person.",
            "archive_consistency": "The tables agree with each other. `docmind verify` also checks files and index.",
        }.items()
    ],
)
def archive_health(archive: ArchiveResource) -> Iterator[dg.AssetCheckResult]:
    opened = archive.open()
    with opened.reading():
        counts, broken = archive_counts(opened), broken_invariants(opened)
    yield _rate_check(
        "quarantine_rate", counts.quarantined, counts.archived + counts.quarantined, HIGHEST_QUARANTINE_RATE
    )
    yield _rate_check("review_rate", counts.for_review, counts.archived, HIGHEST_REVIEW_RATE)
    yield dg.AssetCheckResult(
        check_name="archive_consistency", passed=not broken, metadata={fault: len(ids) for fault, ids in broken.items()}
    )
