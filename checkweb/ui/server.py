"""The local server, and the guard that lets only the user's own page drive it."""

import asyncio
import hmac
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web

from checkweb.errors import CheckError
from checkweb.options import Options
from checkweb.runtime.signals import stopping_on_signals
from checkweb.ui.crawls import Crawls
from checkweb.ui.form import Form
from checkweb.ui.routes import Routes

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}


async def serve(options: Options, addresses: list[str], port: int, open_browser: bool) -> int:
    """Run until interrupted."""
    if addresses[1:]:
        raise CheckError("checkweb ui takes one URL or folder at most.")
    form = Form(options, addresses[0] if addresses else "")
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise CheckError(f"Cannot listen on port {port}: {error}") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    stopped = asyncio.Event()
    with stopping_on_signals(stopped.set), tempfile.TemporaryDirectory(prefix="checkweb-") as private:
        crawls = Crawls(Path(private))
        application = _application(Routes(form, crawls), port, token)
        runner = web.AppRunner(application, handler_cancellation=True, shutdown_timeout=0.2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            url = f"http://127.0.0.1:{port}/{token}/"
            print(url, flush=True)
            print("checkweb is at the address above. Keep it to yourself. Ctrl-C stops it.", file=sys.stderr)
            if open_browser:
                _open_in_browser(url, Path(private, "checkweb.html"))
            await stopped.wait()
        finally:
            await runner.cleanup()
            await crawls.close()
    return 130


def _open_in_browser(url: str, door: Path) -> None:
    """Through a private file, since other users can read a browser's command line."""
    door.write_text(f'<meta http-equiv="refresh" content="0; url={url}">')
    # A browser in the terminal would not return until it is closed.
    threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()


def _application(routes: Routes, port: int, token: str) -> web.Application:
    hosts = (f"127.0.0.1:{port}", f"localhost:{port}")

    @web.middleware
    async def guard(
        request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        host = request.headers.get("Host")
        origin = request.headers.get("Origin", f"http://{host}" if request.method in ("GET", "HEAD") else None)
        has_token = hmac.compare_digest(ascii(request.raw_path[: len(token) + 2]), ascii(f"/{token}/"))
        if not (has_token and host in hosts and origin == f"http://{host}"):
            return web.Response(status=403, text="Open the address that checkweb printed.")
        try:
            return await handler(request)
        except CheckError as error:
            return web.Response(status=400, text=str(error))

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)

    application = web.Application(middlewares=[guard])
    application.on_response_prepare.append(add_headers)
    application.add_routes(routes.routes(f"/{token}/"))
    return application
