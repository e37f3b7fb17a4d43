import socket
import threading
from contextlib import ExitStack

import httpx2
import pytest
import uvicorn

from docmind_assets.web.app import create_app


@pytest.fixture
def serve(desk):
    """Starts the real server on loopback, and gives a client for it."""
    with ExitStack() as running:

        def start(host="127.0.0.1"):
            desk.settings["workers"] = 1
            listener = running.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = uvicorn.Server(uvicorn.Config(create_app(desk.archive, host), log_level="warning"))
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            running.callback(thread.join)
            running.callback(setattr, server, "should_exit", True)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            return running.enter_context(httpx2.Client(base_url=address, timeout=300, trust_env=False))

        yield start
