"""Keeps libraries from sending anything away because of what happens to be in the shell."""

import os


def switch_off_telemetry() -> None:
    """Through the environment, so that it reaches the processes that Dagster starts too."""
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
