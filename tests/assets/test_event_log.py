import dagster as dg
import psutil
import pytest

from docmind_assets.assets.event_log import open_instance
from docmind_assets.assets.in_process import QUIET
from docmind_assets.assets.instance import instance_folder
from docmind_assets.errors import DocMindError


@dg.asset
def papers():
    pass


def run(instance):
    return dg.materialize([papers], run_config=QUIET, instance=instance).run_id


def test_a_series_of_runs_leaves_no_more_files_open_than_one(tmp_path):
    with open_instance(instance_folder(tmp_path)) as instance:
        counts = [run(instance) and len(psutil.Process().open_files()) for _ in range(3)]
    assert counts[-1] <= counts[0]


@pytest.mark.parametrize("settings", ["", "storage: {sqlite: {base_dir: 'FOLDER/elsewhere'}}"])
def test_dagster_itself_finds_the_runs_where_its_settings_put_them(tmp_path, settings):
    (tmp_path / "dagster.yaml").write_text(settings.replace("FOLDER", str(tmp_path)))
    with open_instance(tmp_path) as instance, dg.DagsterInstance.from_config(str(tmp_path)) as plain:
        ids = [run(instance), run(instance)]
        assert [plain.all_logs(one)[-1].dagster_event.is_job_success for one in ids] == [True, True]
        assert plain.get_latest_materialization_event(papers.key).run_id == ids[-1]


@pytest.mark.parametrize("settings", ["telemetrie: {}", "storage: ["])
def test_a_fault_in_dagsters_settings_names_the_file(tmp_path, settings):
    (tmp_path / "dagster.yaml").write_text(settings)
    with pytest.raises(DocMindError, match=r"dagster\.yaml"):
        open_instance(tmp_path)
