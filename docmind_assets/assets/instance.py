"""Dagster's own storage, kept inside the archive's home."""

from pathlib import Path

INSTANCE_SETTINGS = """\
telemetry:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
concurrency:
  runs:
    max_concurrent_runs: 1
"""


def instance_folder(home: Path) -> Path:
    """Settings that are already there are the user's, and stay."""
    folder = home / "dagster"
    folder.mkdir(exist_ok=True)
    if not (settings_file := folder / "dagster.yaml").exists():
        settings_file.write_text(INSTANCE_SETTINGS, encoding="utf-8")
    return folder
