"""`serve`."""

import socket

import click

from docmind_assets.cli.options import open_archive
from docmind_assets.cli.output import note


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other address needs `web.password`.")
def serve(port: int, host: str) -> None:
    """Start the web app: browse, review and ask in a browser."""
    import uvicorn

    from docmind_assets.web.app import create_app

    app = create_app(open_archive(may_create=True), host)
    is_ipv6 = ":" in host
    with socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET) as listener:
        note(f"DocMind is at http://{f'[{host}]' if is_ipv6 else host}:{port}/ (Ctrl-C stops it)")
        # Addresses hold searches and questions, so there is no access log.
        config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])
