"""The Dagster assets, checks and automation."""
