"""Creates an archive's tables, or brings an older archive's up to date."""

from pathlib import Path

from docmind_assets.errors import DocMindError
from resources.database import Connection, Database

# One numbered folder for each format version; its scripts run in the order of their names.
MIGRATIONS = Path(__file__).with_name("migrations")


def migrate(database: Database, migrations: Path = MIGRATIONS) -> None:
    steps = {int(folder.name): folder for folder in sorted(migrations.iterdir())}
    if database.path.exists():
        with database.reading() as connection:
            if _checked_version(connection, max(steps)) == max(steps):
                return
    with database.writing() as connection:
        stored = _checked_version(connection, max(steps))
        connection.execute("CREATE TABLE IF NOT EXISTS format_versions (version INTEGER PRIMARY KEY)")
        for version, folder in steps.items():
            if version > stored:
                for script in sorted(folder.glob("*.sql")):
                    connection.execute(script.read_text(encoding="utf-8"))
                connection.execute("INSERT INTO format_versions VALUES (?)", [version])


def _checked_version(connection: Connection, latest: int) -> int:
    if not connection.execute("SELECT 1 FROM duckdb_tables() WHERE table_name = 'format_versions'").fetchall():
        return 0
    [(stored,)] = connection.execute("SELECT max(version) FROM format_versions").fetchall()
    if stored > latest:
        raise DocMindError(
            f"This archive has format {stored}, and this DocMind reads formats up to {latest}: upgrade DocMind."
        )
    return int(stored)
