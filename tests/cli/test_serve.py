import asyncio
import re
import socket
import sys

import pytest

from tests.helpers import run

pytest.importorskip("textual_serve")

from aiohttp import WSServerHandshakeError
from aiohttp.test_utils import TestClient, TestServer

from hatter_tui.game.saves import shelf
from hatter_tui.ui.serving import HatterServer


@pytest.fixture
async def client():
    server = HatterServer([sys.executable, "-m", "hatter_tui", "play", "cliff"], "127.0.0.1")
    async with TestClient(TestServer(await server.application())) as client:
        yield client


async def test_the_page_needs_nothing_from_elsewhere(client):
    response = await client.get("/?fontsize=<b>")
    page = await response.text()
    assert re.findall(r"\w+://[^/]*", page) == [f"ws://127.0.0.1:{client.port}"]
    assert 'data-font-size="16"' in page
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    for path in re.findall(r'"(/static/[^"]*)"', page):
        assert (await client.get(path)).status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": "http://other.example", "Host": "other.example"},
    ],
)
async def test_another_site_cannot_drive_it(client, headers):
    with pytest.raises(WSServerHandshakeError, match="403"):
        await client.ws_connect("/ws", headers=headers)


async def test_its_own_page_plays_and_closing_the_tab_autosaves(client):
    async with client.ws_connect("/ws", origin=f"http://127.0.0.1:{client.port}") as tab:
        for words, key in (b"You are driving", "8"), (b"north from", ""):
            seen = b""
            while words not in seen:
                seen += await tab.receive_bytes(timeout=60)
            await tab.send_json(["stdin", key])
    for _ in range(600):
        if not shelf.saves():
            await asyncio.sleep(0.05)
    assert len(shelf.saves()) == 1
    await asyncio.sleep(0.5)  # for its process to end before the loop does


def test_mistakes_are_named_before_it_serves():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is in use" in run("serve", "--port", port).stderr
        assert 'Did you mean "cliff"' in run("serve", "clif", "--port", port).stderr
