"""The assets that span the archive's money and dates."""

from collections import Counter
from datetime import date

import dagster as dg

from docmind_assets.archive.payments import count_matches
from docmind_assets.assets.runs import PipelineResource
from docmind_assets.ledger.deadlines import record_deadlines


@dg.asset(deps=["validated_records"], group_name="ledger", code_version="1", kinds={"duckdb"})
def payment_matches(pipeline: PipelineResource) -> dg.MaterializeResult[None]:
    """One row for each invoice and each bank transaction or receipt that pays it, or may do so."""
    with pipeline.archive.writing():
        pipeline.match_payments()
        return dg.MaterializeResult(metadata=count_matches(pipeline.archive))


@dg.asset(deps=["validated_records", payment_matches], group_name="ledger", code_version="1", kinds={"duckdb"})
def deadlines(pipeline: PipelineResource) -> dg.MaterializeResult[None]:
    """One row for each payment due, each expiry and each last day to give notice."""
    kinds = Counter(one.kind for one in record_deadlines(pipeline.archive, date.today()))
    return dg.MaterializeResult(metadata={"deadlines": kinds.total(), **{str(kind): kinds[kind] for kind in kinds}})
