"""What `dagster dev` and `docmind dagster` load."""

import dagster as dg

from docmind_assets.assets.assembly import build_definitions


@dg.definitions
def definitions() -> dg.Definitions:
    # Backfills from the UI take the executor from here.
    return dg.Definitions.merge(build_definitions(), dg.Definitions(executor=dg.in_process_executor))
