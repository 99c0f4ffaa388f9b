"""`hatter serve`: serves the app to a browser."""

import errno
import ipaddress
import socket
import sys

import click

from hatter_tui.cli.output import asked_for_ascii
from hatter_tui.cli.play import open_game
from hatter_tui.errors import HatterError, import_extra
from hatter_tui.levels.editing.draft import is_builtin


@click.command("serve")
@click.argument("name", metavar="[LEVEL]", required=False)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0: any free."
)
def command(name: str | None, host: str, port: int) -> None:
    """Each tab gets an app of its own, on LEVEL (or a save) or else on the picker."""
    import_extra("textual_serve.server", "serve")
    from hatter_tui.ui.serving import HatterServer

    # With -P, a file in the current folder is never imported in place of a library.
    app = [sys.executable, "-P", "-m", "hatter_tui", "--confined"]
    if asked_for_ascii():
        app.append("--ascii")
    if name is not None:
        game, slot = open_game(name)  # a mistake is told here, and not in a blank tab
        if file := slot.latest if slot else game.level.path:
            name = str(file.absolute())
            app += [] if is_builtin(file) else ["--allow", name]
        app += ["play", "--", name]
    server = HatterServer(app)
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        shown = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host
        click.echo(f"Hatter is at http://{shown}:{port}/?token={server.token} (Ctrl+C stops it)")
        if not bound.is_loopback:
            click.echo(
                "Nothing is encrypted: whoever can watch the network can read the token.", err=True
            )
        server.run(listener)


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise HatterError("--host needs an address, such as 127.0.0.1.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise HatterError(f"Port {port} is in use. Choose another with --port.") from error
        raise HatterError(f"Cannot listen on {host}, port {port}: {error}") from error
