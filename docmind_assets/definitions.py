"""What `dagster dev` and `docmind dagster` load."""

import dagster as dg

from docmind_assets.assets.assembly import build_definitions
from docmind_assets.privacy import switch_off_telemetry
from docmind_assets.settings import load_settings


@dg.definitions
def definitions() -> dg.Definitions:
    switch_off_telemetry()
    return build_definitions(load_settings())
