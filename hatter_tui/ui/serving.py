"""The app in a browser: textual-serve, with a page that needs no network and a guard on it."""

import html
import ipaddress
import os
import secrets
import shlex
import socket
import subprocess
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from aiohttp import web
from textual_serve.server import Server, to_int

_PAGE = Path(__file__).with_name("page.html")
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "script-src 'self' 'nonce-{nonce}'; connect-src ws://{host}; frame-ancestors 'none'"
)


class HatterServer(Server):
    """Each tab gets a process of its own, which runs `command`."""

    def __init__(self, command: Sequence[str], host: str) -> None:
        line = f"exec {shlex.join(command)}"
        super().__init__(subprocess.list2cmdline(command) if os.name == "nt" else line, host)
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, f"{machine}.local"}

    def run(self, listener: socket.socket) -> None:
        web.run_app(self.application(), sock=listener, print=None, shutdown_timeout=1)

    async def application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard])
        application.router.add_get("/", self._page)
        application.router.add_get("/ws", self.handle_websocket)
        application.router.add_static("/static", self.statics_path)
        return application

    async def _page(self, request: web.Request) -> web.Response:
        size = min(max(to_int(request.query.get("fontsize", ""), 16), 6), 72)
        page = _PAGE.read_text("utf-8").replace("{font_size}", str(size))
        address, nonce = request.url.raw_authority, secrets.token_hex(16)
        return web.Response(
            text=page.replace("{nonce}", nonce).replace("{address}", html.escape(address)),
            content_type="text/html",
            headers={"Content-Security-Policy": _POLICY.format(host=address, nonce=nonce)},
        )

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        """A browser lets any site open a websocket, and any site can point its own name here."""
        if not self._is_ours(request):
            raise web.HTTPForbidden(text="Open Hatter at the address that it printed.")
        own = f"http://{request.host}".lower()
        if request.headers.get("Origin", own).lower() != own:
            raise web.HTTPForbidden(text="Only Hatter's own page may connect.")
        return await handler(request)

    def _is_ours(self, request: web.Request) -> bool:
        """A bare address is safe: only a name can be made to lead somewhere else."""
        try:
            name = request.url.host or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
