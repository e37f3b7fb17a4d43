"""Who the archive's documents are addressed to, and the owner's names in force."""

from collections.abc import Sequence
from dataclasses import dataclass

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.rows import fetch_column, insert_rows

ADDRESSEES_CONSIDERED = 20


@dataclass(frozen=True)
class Owner:
    names: tuple[str, ...] = ()
    is_inferred: bool = False


def stored_owner(archive: Archive) -> Owner:
    with archive.reading() as connection:
        rows = connection.execute("SELECT name, is_inferred FROM owner_names ORDER BY rowid").fetchall()
    return Owner(tuple(name for name, _ in rows), any(is_inferred for _, is_inferred in rows))


def store_owner(archive: Archive, owner: Owner) -> None:
    with archive.writing() as connection:
        connection.execute("DELETE FROM owner_names")
        insert_rows(
            connection, "owner_names", [{"name": name, "is_inferred": owner.is_inferred} for name in owner.names]
        )


def commonest_addressees(archive: Archive) -> list[tuple[str, str]]:
    """Name key and name, ordered by how many different issuers write to them."""
    query = f"""SELECT holder_key, min(holder_name) FROM addressings WHERE holder_key <> issuer_key
        GROUP BY ALL ORDER BY count(DISTINCT issuer_key) DESC, holder_key LIMIT {ADDRESSEES_CONSIDERED}"""
    with archive.reading() as connection:
        return connection.execute(query).fetchall()


def count_issuers(archive: Archive, holder_keys: Sequence[str]) -> tuple[int, int]:
    """How many different issuers write to these names, and how many write to anyone."""
    query = """SELECT count(DISTINCT issuer_key) FILTER (list_contains(?, holder_key)), count(DISTINCT issuer_key)
        FROM addressings WHERE holder_key <> issuer_key"""
    with archive.reading() as connection:
        [(to_these, to_anyone)] = connection.execute(query, [list(holder_keys)]).fetchall()
    return to_these, to_anyone


def issuer_names(archive: Archive) -> list[str]:
    with archive.reading() as connection:
        return fetch_column(connection, "SELECT DISTINCT unnest(issuer_names) FROM addressings")


def documents_issued_by(archive: Archive, names: Sequence[str]) -> list[str]:
    query = "SELECT document_id FROM addressings WHERE list_has_any(issuer_names, ?::VARCHAR[])"
    with archive.reading() as connection:
        return fetch_column(connection, query, [list(names)])
