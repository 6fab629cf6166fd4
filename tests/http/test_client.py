"""Our client stands on parts of aiohttp that have no documentation. Its own session is the judge."""

import asyncio
from base64 import b64encode

import pytest
from aiohttp import ClientSession, TCPConnector
from yarl import URL

from checkweb import CheckError
from checkweb.http.client import Client
from checkweb.model.visit import Request
from tests.conftest import check

SHARED = {"User-Agent": "agent", "Accept": "*/*"}
OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"


async def exchange(send, replies):
    """Returns what `send` returns, and what came over each connection."""
    connections = []

    async def serve(reader, writer):
        connections.append(heard := [])
        while replies and (data := await reader.read(9000)):
            heard.append(data)
            writer.write(replies.pop(0))
        await reader.read()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        origin = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        return await send(origin), [b"".join(each).replace(origin[7:].encode(), b"HOST") for each in connections]


@pytest.mark.parametrize("by_proxy", [False, True])
@pytest.mark.parametrize(
    ("method", "headers", "body"),
    [
        ("GET", (), None),
        ("HEAD", (("accept", "text/html"), ("Cookie", "a=é")), None),
        ("POST", (("Content-Type", "application/x-www-form-urlencoded"),), b"a=1"),
    ],
)
def test_it_sends_what_a_session_would(method, headers, body, by_proxy):
    def route(origin):
        return ("http://far.example", URL(origin).with_user("a").with_password("b")) if by_proxy else (origin, None)

    async def ours(origin):
        origin, proxy = route(origin)
        client = Client(TCPConnector(), URL(origin), proxy, SHARED)
        (await client.send(Request(f"{origin}/a%2fb?c", method, headers=headers, body=body))).connection.release()
        await client.aclose()

    async def theirs(origin):
        origin, proxy = route(origin)
        async with ClientSession(headers=SHARED) as session:
            url = URL(f"{origin}/a%2fb?c", encoded=True)
            (await session.request(method, url, headers=headers, data=body, proxy=proxy)).release()

    def lines(send):
        [heard] = asyncio.run(exchange(send, [OK[:-2] if method == "HEAD" else OK]))[1]
        start, *rest = heard.split(b"\r\n")
        return start, sorted(map(bytes.lower, rest))

    assert lines(ours) == lines(theirs)


@pytest.mark.parametrize(
    ("first", "connections"),
    [
        (OK, 1),
        (b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK, 1),
        (OK.replace(b"OK\r\n", b"OK\r\nConnection: close\r\n"), 2),
        (OK.replace(b"Length: 2", b"Length: 9"), 2),
    ],
)
def test_a_connection_serves_again_only_after_a_whole_response(first, connections):
    async def twice(origin):
        client, statuses = Client(TCPConnector(), URL(origin), None, SHARED), []
        for _ in range(2):
            response = await client.send(Request(origin + "/"))
            statuses.append((response.status, await response.content.readexactly(2)))
            response.connection.release()
        await client.aclose()
        return statuses

    statuses, heard = asyncio.run(exchange(twice, [first, OK]))
    assert (statuses, len(heard)) == ([(200, b"ok")] * 2, connections)


def test_a_line_break_in_a_header_is_never_sent():
    async def send(origin):
        client = Client(TCPConnector(), URL(origin), None, SHARED)
        with pytest.raises(ValueError):
            await client.send(Request(origin + "/", headers=(("A", "b\r\nC: d"),)))
        await client.aclose()

    assert not any(asyncio.run(exchange(send, [OK]))[1])


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(("typed", "sent"), [("%E2%82%AC", "€".encode()), ("€", "€".encode()), ("a%40%E9", b"a@\xe9")])
def test_a_proxy_gets_the_very_bytes_of_its_password(site, other, scheme, typed, sent):
    with pytest.raises(CheckError):  # this proxy has no page, and opens no tunnel
        check(f"{scheme}://127.0.0.1:{site.port}/", proxy=other.url.replace("//", f"//ann:{typed}@"), max_retries=0)
    logins = {asked.headers["Proxy-Authorization"] for asked in other.log}
    assert logins == {"Basic " + b64encode(b"ann:" + sent).decode()} and site.log == []
