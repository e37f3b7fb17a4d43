"""DocMind: folders of paperwork in, an archive with evidence out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from docmind_assets.answering.graph import DocMindState, build_graph_workflow, run_docmind
    from docmind_assets.assets.assembly import build_definitions
    from docmind_assets.assets.resources import ArchiveResource
    from docmind_assets.errors import DocMindError
    from docmind_assets.pipeline.extractor import HybridMetadataExtractor
    from docmind_assets.settings import Settings, load_settings

__all__ = [
    "ArchiveResource",
    "DocMindError",
    "DocMindState",
    "HybridMetadataExtractor",
    "Settings",
    "build_definitions",
    "build_graph_workflow",
    "load_settings",
    "run_docmind",
]

_MODULES = {
    "answering.graph": ("DocMindState", "build_graph_workflow", "run_docmind"),
    "assets.assembly": ("build_definitions",),
    "assets.resources": ("ArchiveResource",),
    "errors": ("DocMindError",),
    "pipeline.extractor": ("HybridMetadataExtractor",),
    "settings": ("Settings", "load_settings"),
}


def __getattr__(name: str) -> Any:
    """Imports on first use: LangGraph alone takes a second, and most commands never need it."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
