"""Keeps libraries from sending anything away because of what happens to be in the shell."""

import os
from typing import TypeVar

Graph = TypeVar("Graph")


def switch_off_telemetry() -> None:
    """Through the environment, so that it reaches the processes that Dagster starts too."""
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"


def untraced(graph: Graph) -> Graph:
    """A graph's state holds whole documents, and LANGSMITH_TRACING alone would upload it."""
    import langsmith

    langsmith.configure(enabled=False)
    # With tracing off, LangChain raises an error when it finds one of these older switches.
    for variable in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(variable, None)
    return graph
