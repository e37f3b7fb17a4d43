"""`correspondents`: list, rename and merge."""

import click

from docmind_assets.archive.correspondents import list_correspondents
from docmind_assets.cli.options import browse_archive, json_option, open_archive
from docmind_assets.cli.output import print_json, print_table, say
from docmind_assets.pipeline import renaming


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def correspondents(context: click.Context, as_json: bool) -> None:
    """List, rename and merge correspondents."""
    if context.invoked_subcommand is None:
        context.invoke(list_all, as_json=as_json)


@correspondents.command("list")
@json_option
def list_all(as_json: bool) -> None:
    """List them, with their number of documents and the spellings that stand for them."""
    known = list_correspondents(browse_archive())
    if as_json:
        print_json([vars(one) for one in known])
        return
    rows = (
        [one.name, one.document_count, "; ".join(name for name in one.spellings if name != one.name)] for one in known
    )
    print_table(["Name", "Documents", "Also printed as"], rows, right={"Documents"})


@correspondents.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Rename one, on all its documents now and to come."""
    renaming.rename_correspondent(open_archive(), name, new_name)
    say(f"Renamed to {new_name}.")


@correspondents.command()
@click.argument("name")
@click.argument("into")
def merge(name: str, into: str) -> None:
    """Make NAME another spelling of INTO."""
    say(f"Merged into {renaming.merge_correspondents(open_archive(), name, into)}.")


@correspondents.command()
@click.argument("spelling")
def split(spelling: str) -> None:
    """Make one SPELLING a correspondent of its own again."""
    say(f"{spelling} is now apart from {renaming.split_correspondent(open_archive(), spelling)}.")
