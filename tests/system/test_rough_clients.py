"""Clients that crowd, dawdle or vanish harm nobody else."""

import base64
import concurrent.futures
import contextlib
import hashlib
import resource
import socket
import urllib.parse

import pytest

from harness import SANITIZED, message_xml, signed_headers

BLOCK_BLOB = {"x-ms-blob-type": "BlockBlob"}


@pytest.fixture
def connect():
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with contextlib.ExitStack() as stack:
        yield lambda url: stack.enter_context(
            socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(url).port), timeout=30))


def head(method, path, length=0, headers=None):
    target = f"/devstoreaccount1{path}"
    fields = signed_headers(method, target, length, headers)
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def test_a_thousand_half_sent_requests_then_sigterm(server, connect):
    server.queue("PUT", "/jobs")
    request = head("GET", "/jobs/messages")
    connections = [connect(server.queue_url) for _ in range(1000)]
    for connection in connections:
        connection.sendall(request[:40])
    assert server.queue("GET", "/jobs/messages").status == 200
    for connection in connections[:500]:
        connection.sendall(request[40:])
    assert all(one.recv(4096).startswith(b"HTTP/1.1 200 ") for one in connections[:500])
    server.stop()
    assert server.process.returncode == 0


def test_vanished_uploads_and_unread_downloads(server, connect, tmp_path):
    server.blob("PUT", "/files?restype=container")
    server.blob("PUT", "/files/large", bytes(32 << 20), BLOCK_BLOB)
    for _ in range(10):
        connect(server.blob_url).sendall(head("GET", "/files/large"))
        upload = connect(server.blob_url)
        upload.sendall(head("PUT", "/files/large", 50 << 20, BLOCK_BLOB) + b"x" * (2 << 20))
        upload.close()
    assert server.blob("GET", "/files/large").body == bytes(32 << 20)
    server.stop()
    assert len(list(tmp_path.glob("lazuli-data/*/content/*"))) == 1


def crowd_of_uploads(server, connect):
    """All arrive at once, so that they are hashed together. Every third has a wrong MD5."""
    server.blob("PUT", "/files?restype=container")
    bodies = [bytes([number]) * (1500 + 977 * number) for number in range(60)]
    connections = [connect(server.blob_url) for _ in bodies]
    for number, (connection, body) in enumerate(zip(connections, bodies)):
        md5 = base64.b64encode(hashlib.md5(body if number % 3 else b"").digest()).decode()
        connection.sendall(head("PUT", f"/files/{number}", len(body),
                                {**BLOCK_BLOB, "Content-MD5": md5}) + body[:-1])
    for connection, body in zip(connections, bodies):
        connection.sendall(body[-1:])
    return list(zip(connections, bodies))


def test_each_upload_in_a_crowd_gets_its_own_answer(server, connect):
    for number, (connection, body) in enumerate(crowd_of_uploads(server, connect)):
        answer, stored = connection.recv(4096), server.blob("GET", f"/files/{number}")
        if number % 3:
            assert answer.startswith(b"HTTP/1.1 201 ") and stored.body == body
        else:
            assert b"Md5Mismatch" in answer and stored.status == 404


def test_a_stop_in_the_middle_of_a_crowd_is_clean(server, connect):
    crowd_of_uploads(server, connect)
    server.stop()
    assert server.process.returncode == 0


def test_a_huge_upload_is_refused_before_it_is_sent(server, connect):
    connection = connect(server.blob_url)
    connection.sendall(head("PUT", "/files/a", 1 << 40, BLOCK_BLOB))
    assert connection.recv(4096).startswith(b"HTTP/1.1 413 ")


@pytest.mark.skipif(SANITIZED, reason="a sanitizer has its own heap, and needs terabytes of space")
def test_data_past_the_memory_limit_is_refused_until_there_is_room(serve):
    server = serve("--in-memory", "--silent",
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (200 << 20,) * 2))
    server.queue("PUT", "/jobs")
    server.blob("PUT", "/files?restype=container")
    outcomes = [server.blob("PUT", f"/files/{name}", bytes(45 << 20), BLOCK_BLOB).outcome
                for name in "abc"]
    assert outcomes == ["201", "201", "409 MemoryLimitReached"]
    statuses = [server.queue("POST", "/jobs/messages", message_xml("x" * 60_000)).status
                for _ in range(200)]
    assert (statuses[0], statuses[-1]) == (201, 409)
    server.blob("DELETE", "/files/a")
    assert server.queue("POST", "/jobs/messages", message_xml("x" * 60_000)).status == 201


def test_two_consumers_never_hold_one_message(server):
    server.queue("PUT", "/jobs")
    for number in range(300):
        server.queue("POST", "/jobs/messages", message_xml(number))

    def consume(_):
        batches = iter(lambda: list(server.queue("GET", "/jobs/messages?numofmessages=3").xml), [])
        return [int(message.findtext("MessageText")) for batch in batches for message in batch]

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert sorted(sum(pool.map(consume, range(8)), [])) == list(range(300))


def test_no_name_reaches_outside_the_data_folder(serve, tmp_path):
    server = serve("--location", tmp_path / "inner")
    server.blob("PUT", "/files?restype=container")
    for name in ("..%2F..%2F..%2F..%2Fescaped", "%2Ftmp%2F..%2Fescaped", "..%5C..%5Cescaped"):
        server.blob("PUT", f"/files/{name}", bytes(1 << 20), BLOCK_BLOB)
        server.queue("PUT", f"/{name}")
        account = server.control("POST", "accounts", {"name": urllib.parse.unquote(name)})
        assert account.status == 400
    assert [path.name for path in tmp_path.iterdir()] == ["inner"]
    assert not list(tmp_path.rglob("*escaped*"))


def test_a_trailer_is_not_taken_for_a_signed_header(server, connect):
    server.queue("PUT", "/jobs")
    body = message_xml("a")
    connection = connect(server.queue_url)
    connection.sendall(head("POST", "/jobs/messages", None, {"transfer-encoding": "chunked"}))
    connection.sendall(b"%x\r\n%s\r\n0\r\nx-ms-client-request-id: late\r\n\r\n" % (len(body), body))
    answer = connection.recv(4096)
    assert answer.startswith(b"HTTP/1.1 201 ") and b"late" not in answer


@pytest.mark.parametrize("target, logged", [
    (b"/a/b?x=1&y", "/a/b?x=1&y"),
    (b"/a?SIG=k&s%69g=k&design=1?token=k&&sig", "/a?SIG=REDACTED&s%69g=REDACTED&design=1"
     "?token=REDACTED&&sig=REDACTED"),
    (b'/a"b?x=\xc3\xa9&sig=\xc3\xa9&y=1', "/a%22b?x%3D%C3%A9&sig=REDACTED&y=1"),
])
def test_the_access_log_holds_no_secret_and_no_odd_byte(server, connect, target, logged):
    connection = connect(server.queue_url)
    connection.sendall(b"GET " + target + b" HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert connection.recv(4096).startswith(b"HTTP/1.1 4")
    assert f'"GET {logged}"' in server.stop()
