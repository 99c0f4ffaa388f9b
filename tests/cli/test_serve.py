import asyncio
import re
import socket
import sys

import pytest

from tests.helpers import run

pytest.importorskip("textual_serve")

from aiohttp import ClientSession, WSServerHandshakeError, web
from aiohttp.test_utils import TestServer
from yarl import URL

from hatter_tui import api, files
from hatter_tui.errors import HatterError
from hatter_tui.game.saves import store
from hatter_tui.levels.editing.draft import open_draft
from hatter_tui.ui.serving import HatterServer


@pytest.fixture
async def server():
    server = HatterServer([sys.executable, "-m", "hatter_tui", "--confined", "play", "cliff"])
    async with TestServer(await server.application()) as listening:
        server.address = listening.make_url("/").with_query(token=server.token)
        yield server


@pytest.fixture
async def client():
    async with ClientSession() as session:
        yield session


@pytest.fixture
async def proxy(server):
    """As Codespaces and JupyterHub do: another path, another host, and a word that it did so."""

    async def forward(request):
        target = server.address.with_path(request.match_info["rest"]).with_query(request.query)
        headers = {"X-Forwarded-Proto": "https", "Origin": "https://hub.example"}
        async with ClientSession(headers=headers) as upstream:
            if "Upgrade" not in request.headers:
                async with upstream.get(target) as answer:
                    return web.Response(body=await answer.read(), status=answer.status)
            async with upstream.ws_connect(target) as app:
                await (tab := web.WebSocketResponse()).prepare(request)
                seen = b""
                while b"You are driving" not in seen:
                    seen += await app.receive_bytes(timeout=60)
                await tab.send_bytes(seen)
                return tab

    application = web.Application()
    application.router.add_get("/user/alice/proxy/8000/{rest:.*}", forward)
    async with TestServer(application) as listening:
        yield listening.make_url("/user/alice/proxy/8000/").with_query(token=server.token)


def socket_of(server):
    return server.address.with_path("/ws").with_query(token=server.token)


async def test_the_page_needs_nothing_from_elsewhere(server, client):
    response = await client.get(server.address.update_query(fontsize="<b>"))
    page = await response.text()
    assert re.findall(r"\w+://[^/]*", page) == []
    assert 'data-font-size="16"' in page
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("query", [{}, {"token": ""}, {"token": "é" * 48}])
async def test_nothing_opens_without_the_token(server, client, query):
    response = await client.get(server.address.with_query(query))
    assert response.status == 403
    assert server.token not in await response.text()
    with pytest.raises(WSServerHandshakeError, match="403"):
        await client.ws_connect(socket_of(server).with_query(query))


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
async def test_another_site_cannot_drive_it(server, client, origin):
    with pytest.raises(WSServerHandshakeError, match="403"):
        await client.ws_connect(socket_of(server), origin=origin)


async def test_it_works_behind_a_proxy(proxy, client):
    page = await (await client.get(proxy)).text()
    files = re.findall(r'"([^"]*static/[^"]*)"', page)
    assert [(await client.get(proxy.join(URL(each)))).status for each in files] == [200, 200]
    [address] = re.findall(r'websocket-url="([^"]*)"', page)
    async with client.ws_connect(proxy.join(URL(f"{address}?width=90&height=30"))) as tab:
        assert b"You are driving" in await tab.receive_bytes(timeout=60)
    await asyncio.sleep(1)  # for its process to end before the loop does


def test_a_served_app_keeps_to_the_home_folder_and_the_files_named(home, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_allowed", [])
    monkeypatch.chdir(tmp_path)
    named, other, save = tmp_path / "named.txt", tmp_path / "other.txt", tmp_path / "other.hatter"
    named.write_text("SG"), other.write_text("SG"), api.save_game(api.Game("cliff"), save)
    data = api.collect("cliff", 5)
    files.confine([named])
    (home / "link.txt").symlink_to(other)
    for outside in (
        lambda: api.load_level(other),
        lambda: api.load_level("../other.txt"),
        lambda: api.load_level("./link.txt"),
        lambda: api.load_game(save),
        lambda: api.read_experience(other, "cliff"),
        lambda: api.write_experience(other, "cliff", data, force=True),
        lambda: api.write_experience(files.BUILTIN_LEVELS / "new.csv", "cliff", data),
        lambda: open_draft(named).save(other, overwrite=True),
        lambda: store.typed_save_path(str(save)),
    ):
        with pytest.raises(HatterError, match="is outside it"):
            outside()
    assert other.read_text() == "SG"
    open_draft(named).save(named)
    api.write_experience("inside.csv", "cliff", data)
    assert (home / "inside.csv").exists()


def test_the_address_has_a_token_and_the_app_is_confined(tmp_path, monkeypatch):
    (level := tmp_path / "mine.txt").write_text("SG")
    served = []
    monkeypatch.setattr(HatterServer, "run", lambda server, listener: served.append(server))
    text = run("serve", level, "--port", 0).stdout
    assert f"/?token={served[0].token} " in text
    assert f"--confined --allow {level} play" in served[0].command


async def test_its_own_page_plays_and_closing_the_tab_autosaves(server, client):
    async with client.ws_connect(socket_of(server), origin=str(server.address.origin())) as tab:
        for words, key in (b"You are driving", "8"), (b"north from", ""):
            seen = b""
            while words not in seen:
                seen += await tab.receive_bytes(timeout=60)
            await tab.send_json(["stdin", key])
    for _ in range(600):
        if not store.saves():
            await asyncio.sleep(0.05)
    assert len(store.saves()) == 1
    await asyncio.sleep(0.5)  # for its process to end before the loop does


def test_mistakes_are_named_before_it_serves():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is in use" in run("serve", "--port", port).stderr
        assert 'Did you mean "cliff"' in run("serve", "clif", "--port", port).stderr
