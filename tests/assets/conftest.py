import dagster as dg
import pytest

from docmind_assets import build_definitions, load_settings
from docmind_assets.archive.sources import now
from docmind_assets.assets.partitions import month_key


class Project:
    """DocMind's definitions on a desk, and one Dagster instance for all their runs."""

    def __init__(self, desk, instance):
        self.desk, self.instance = desk, instance
        # Taken once, so that a month that turns during the test does not change the partition.
        self.month = month_key(now())

    def definitions(self, **settings):
        given = {"folders": [self.desk.folder], "workers": 1, "settle_seconds": 0} | self.desk.settings | settings
        return build_definitions(load_settings(**given))

    def run(self, config=None, month=None, **settings):
        """Returns each asset's metadata, with the tags of its materialisation."""
        job = self.definitions(**settings).resolve_job_def("ingest")
        self.result = job.execute_in_process(config, self.instance, partition_key=month or self.month)
        events = [event.materialization for event in self.result.get_asset_materialization_events()]
        return {
            one.asset_key.path[-1]: {name: entry.value for name, entry in one.metadata.items()} | one.tags
            for one in events
        }

    def tick(self, sensor="new_files", cursor=None, **settings):
        defined = self.definitions(**settings)
        with dg.build_sensor_context(
            self.instance, cursor, resources=defined.resources, definitions=defined
        ) as context:
            return defined.resolve_sensor_def(sensor).evaluate_tick(context)


@pytest.fixture
def project(desk):
    with dg.instance_for_test() as instance:
        yield Project(desk, instance)
