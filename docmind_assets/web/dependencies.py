"""What FastAPI hands to a route that asks for it."""

from typing import Annotated

from fastapi import Depends, Request

from docmind_assets.archive.archive import Archive
from docmind_assets.archive.records import find_document
from docmind_assets.web.services import Services


def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


def _archive(request: Request) -> Archive:
    return _services(request).archive


TheServices = Annotated[Services, Depends(_services)]
TheArchive = Annotated[Archive, Depends(_archive)]


def _document_id(archive: TheArchive, id: str) -> str:
    """As on the command line, a prefix or a file name will do."""
    return find_document(archive, id)


DocumentId = Annotated[str, Depends(_document_id)]
