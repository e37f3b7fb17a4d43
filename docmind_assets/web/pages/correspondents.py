"""The correspondents, to rename and merge."""

from fastapi import APIRouter, Request, Response

from docmind_assets.archive.correspondents import list_correspondents
from docmind_assets.web.dependencies import TheArchive
from docmind_assets.web.rendering import render

router = APIRouter()

LISTED = 200
NAMES_OFFERED = 2000


@router.get("/correspondents")
def correspondents(request: Request, archive: TheArchive, q: str = "") -> Response:
    everyone = list_correspondents(archive)
    found = [one for one in everyone if q.casefold() in " ".join([one.name, *one.spellings]).casefold()]
    return render(
        request,
        "correspondents.html",
        q=q,
        count=len(found),
        found=found[:LISTED],
        names=[one.name for one in everyone[:NAMES_OFFERED]],
    )
