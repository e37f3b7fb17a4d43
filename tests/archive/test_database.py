from pathlib import Path

from resources.database import KEPT_BYTES, Database

MEMORY_IN_USE = "SELECT sum(memory_usage_bytes) FROM duckdb_memory()"


def test_a_query_may_use_far_more_memory_than_an_open_file_keeps(tmp_path):
    database = Database(tmp_path / "wide.duckdb")
    with database.kept_open():
        with database.writing() as connection:
            connection.execute("CREATE TABLE wide (text VARCHAR USING COMPRESSION uncompressed)")
            connection.execute("INSERT INTO wide SELECT repeat('x', 80_000) || range FROM range(2048)")
        with database.reading() as connection:
            assert connection.execute("SELECT count(DISTINCT upper(text)) FROM wide").fetchone() == (2048,)
            assert connection.execute(MEMORY_IN_USE).fetchone()[0] > KEPT_BYTES
        with database.reading() as connection:
            assert connection.execute(MEMORY_IN_USE).fetchone()[0] <= KEPT_BYTES


def test_compacting_clears_away_what_a_killed_process_spilled(tmp_path):
    database = Database(tmp_path / "archive.duckdb")
    with database.writing() as connection:
        [spill_folder] = connection.execute("SELECT current_setting('temp_directory')").fetchone()
    Path(spill_folder).mkdir()
    Path(spill_folder, "duckdb_temp_storage_DEFAULT-0.tmp").write_text("a removed document")
    database.compact()
    assert not Path(spill_folder).exists()


def test_a_checkpoint_that_runs_out_of_memory_loses_nothing_and_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr("resources.database.CHECKPOINT_BYTES", 3_000_000)
    monkeypatch.setattr("resources.database.LONGEST_LOG_BYTES", 1)
    database, log = Database(tmp_path / "wide.duckdb"), tmp_path / "wide.duckdb.wal"
    with database.kept_open():
        for is_first in (True, False):
            with database.writing() as connection:
                connection.execute("CREATE TABLE IF NOT EXISTS wide (text VARCHAR USING COMPRESSION uncompressed)")
                connection.execute("INSERT INTO wide SELECT repeat('x', 5000) || range FROM range(2048)")
            assert bool(log.exists() and log.stat().st_size) == is_first
    with database.reading() as connection:
        assert connection.execute("SELECT count(*) FROM wide").fetchone() == (4096,)
