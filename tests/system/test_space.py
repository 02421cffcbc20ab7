"""Disk space comes back, a full disk can be emptied, and the memory limit holds on every path."""

import base64
import concurrent.futures
import itertools
import resource
import signal
import urllib.parse
from pathlib import Path

import pytest

from harness import ACCOUNT, SANITIZED, eventually, message_xml, page_blob
from table_calls import TableCalls, entity, part, path_of

BLOCK_BLOB = {"x-ms-blob-type": "BlockBlob"}
MIB = 1 << 20


def size_of(folder):
    sizes = 0
    for file in folder.rglob("*"):
        try:
            sizes += file.stat().st_size
        except FileNotFoundError:
            continue
    return sizes


def put_message(server, number):
    return server.queue("POST", "/jobs/messages", message_xml("x" * 20_000))


def put_blob(server, number):
    return server.blob("PUT", f"/files/{number}", bytes(20_000), BLOCK_BLOB)


WAYS_TO_EMPTY = {
    "clear": (put_message, lambda server: server.queue("DELETE", "/jobs/messages")),
    "delete queue": (put_message, lambda server: server.queue("DELETE", "/jobs")),
    "delete container": (put_blob,
                         lambda server: server.blob("DELETE", "/files?restype=container")),
    "reset": (put_blob, lambda server: server.control("POST", "reset")),
}


@pytest.mark.parametrize("way", WAYS_TO_EMPTY)
def test_a_full_disk_can_be_emptied_and_its_space_comes_back(ready, tmp_path, way):
    fill, remove = WAYS_TO_EMPTY[way]
    server = ready("--location", tmp_path)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (8 * MIB, resource.RLIM_INFINITY))
    stored = next(number for number in itertools.count() if fill(server, number).status != 201)
    assert stored > 300
    assert remove(server).status < 300
    eventually(lambda: size_of(tmp_path) < 2 * MIB)
    server.queue("PUT", "/jobs")
    server.blob("PUT", "/files?restype=container")
    assert fill(server, 0).status == 201


def test_entities_that_were_added_together_can_be_deleted_on_a_full_disk(ready, tmp_path):
    server = ready("--location", tmp_path)
    table = TableCalls(server)
    table.create()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2 * MIB, resource.RLIM_INFINITY))
    rows = [str(row) for row in range(20)]
    for filled in itertools.count():
        inserts = (part("POST", "/orders", entity(str(filled), row, a="x" * 300)) for row in rows)
        if b"HTTP/1.1 201" not in table.transact(*inserts).body:
            break
    assert filled > 100
    for row in rows[::2]:
        assert table("DELETE", path_of("7", row), headers={"If-Match": "*"}).status == 204
    server.stop(signal.SIGKILL)
    assert len(TableCalls(ready("--location", tmp_path)).keys()) == filled * 20 - 10


def test_a_write_that_finds_no_room_fails_alone(ready, tmp_path):
    server = ready("--location", tmp_path)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2 * MIB, resource.RLIM_INFINITY))
    while put_message(server, 0).status == 201:
        pass
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        pairs = [(pool.submit(server.blob, "PUT", "/files/a", bytes(200_000), BLOCK_BLOB),
                  pool.submit(server.queue, "GET", "/jobs/messages")) for _ in range(40)]
    assert {(put.result().status, get.result().status) for put, get in pairs} == {(500, 200)}


@pytest.mark.parametrize("stop_by", [signal.SIGTERM, signal.SIGKILL])
def test_a_bulk_delete_holds_however_soon_the_server_stops(ready, tmp_path, stop_by):
    server = ready("--location", tmp_path)
    for number in range(300):
        put_message(server, number)
        put_blob(server, number)
    server.blob("DELETE", "/files?restype=container")
    server.queue("DELETE", "/jobs/messages")
    server.queue("POST", "/jobs/messages", message_xml("after"))
    server.stop(stop_by)
    server = ready("--location", tmp_path)
    assert [message.content for message in
            server.queue_service().get_queue_client("jobs").peek_messages(32)] == ["after"]
    assert not server.blob("GET", "/files?restype=container&comp=list").xml.findall(".//Blob")
    eventually(lambda: size_of(tmp_path) < 2 * MIB)


def test_a_store_that_has_been_through_several_checkpoints_shrinks_too(ready, tmp_path):
    server = ready("--location", tmp_path)
    for number in range(400):
        server.blob("PUT", f"/files/{number}", bytes(200_000), BLOCK_BLOB)
    server.blob("DELETE", "/files?restype=container")
    eventually(lambda: size_of(tmp_path) < 2 * MIB)


def test_overwritten_pages_give_their_space_back(ready, tmp_path):
    server = ready("--location", tmp_path)
    server.blob("PUT", "/files/disk", b"", page_blob(2 * MIB))
    for page in range(40):
        first = 512 * page
        written = server.blob("PUT", "/files/disk?comp=page", bytes([page]) * MIB, {
            "x-ms-page-write": "update", "x-ms-range": f"bytes={first}-{first + MIB - 1}"})
        assert written.status == 201
    eventually(lambda: size_of(tmp_path) < 3 * MIB)
    assert server.blob("GET", "/files/disk").body[:512 * 40:512] == bytes(range(40))


@pytest.mark.parametrize("by_the_clock", [True, False])
def test_expired_messages_make_room_though_nobody_looks_at_their_queue(ready, by_the_clock):
    server = ready("--in-memory", "--memory-limit", "1MiB")
    server.queue("PUT", "/brief")
    server.control("POST", "clock", {"frozen": True})
    body = message_xml("x" * 20_000)
    while server.queue("POST", "/brief/messages?messagettl=1", body).status == 201:
        pass
    assert put_message(server, 0).status == 409
    if by_the_clock:
        server.control("POST", "clock", {"advance": "1s"})
        assert put_message(server, 0).status == 201
    else:
        server.control("POST", "clock", {"frozen": False})
        eventually(lambda: put_message(server, 0).status == 201)


def copy_sparse_pages(server, number):
    server.blob("PUT", "/files?restype=container&comp=acl", b"",
                {"x-ms-blob-public-access": "blob"})
    server.blob("PUT", "/files/sparse", b"", page_blob(64 * MIB))
    return server.blob("PUT", f"/files/{number}", b"", {
        **BLOCK_BLOB, "x-ms-copy-source": f"{server.blob_url}/{ACCOUNT}/files/sparse"})


def upload_in_dashboard(server, number):
    return server.control("PUT", f"blob?container=files&name={number}", bytes(200_000))


def repeat_a_block(server, number):
    block = base64.b64encode(b"1").decode()
    server.blob("PUT", f"/files/{number}?comp=block&blockid={urllib.parse.quote(block)}", b"x")
    blocks = f"<BlockList>{f'<Latest>{block}</Latest>' * 5000}</BlockList>"
    return server.blob("PUT", f"/files/{number}?comp=blocklist", blocks.encode())


def snapshot_a_blob(server, number):
    if number == 0:
        server.blob("PUT", "/files/a", b"", {**BLOCK_BLOB, "x-ms-meta-a": "x" * 8000})
    return server.blob("PUT", "/files/a?comp=snapshot")


def snapshot_the_account(server, number):
    for _ in range(20 if number == 0 else 0):
        put_message(server, 0)
    return server.control("POST", "snapshots", {"name": str(number)})


@pytest.mark.parametrize("grow, most", [
    (put_message, 105), (put_blob, 105), (copy_sparse_pages, 0), (upload_in_dashboard, 10),
    (repeat_a_block, 5), (snapshot_a_blob, 262), (snapshot_the_account, 4)])
def test_the_memory_limit_holds_and_a_reset_makes_room(ready, grow, most):
    server = ready("--in-memory", "--memory-limit", "2MiB")
    answers = (grow(server, number) for number in range(most + 1))
    refused = next(answer for answer in answers if answer.status >= 300)
    assert refused.status == 409 and b"MemoryLimitReached" in refused.body
    assert server.queue("DELETE", "/jobs/messages").status == 204
    assert server.blob("DELETE", "/files?restype=container").status == 202
    assert put_message(server, 0).status == 201


@pytest.mark.skipif(SANITIZED, reason="a sanitizer has its own heap")
@pytest.mark.parametrize("way", ["clear", "delete container", "reset"])
def test_memory_goes_back_to_the_system(ready, way):
    fill, remove = WAYS_TO_EMPTY[way]
    server = ready("--in-memory")

    def resident():
        pages = Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]
        return int(pages) * resource.getpagesize()

    empty = resident()
    assert {fill(server, number).status for number in range(3000)} == {201}
    assert resident() > empty + 50 * MIB
    remove(server)
    eventually(lambda: resident() < empty + 10 * MIB)
