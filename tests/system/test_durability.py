"""What was acknowledged survives a kill, and what failed leaves no trace."""

import collections
import concurrent.futures
import contextlib
import http.client
import itertools
import os
import random
import resource
import signal
import time
import urllib.parse

import pytest
from azure.core.exceptions import HttpResponseError

from harness import message_xml
from table_calls import TableCalls, answers_in, entity, part, path_of

BLOCK_BLOB = {"x-ms-blob-type": "BlockBlob"}
ROWS = "abcdefg"


def drain(queue):
    return [message.content for message in queue.receive_messages(messages_per_page=32)]


def test_kill_keeps_hidden_state_receipts_deletions_and_blobs(serve, tmp_path):
    server = serve("--location", tmp_path)
    queue = server.queue_service().create_queue("jobs", metadata={"a": "b"})
    for text in ("deleted", "held", "waiting"):
        queue.send_message(text)
    queue.delete_message(queue.receive_message())
    held = queue.receive_message(visibility_timeout=600)
    container = server.blob_service().create_container("files")
    contents = {"small": b"x", "large": random.Random(1).randbytes(3 << 20), "gone": b"y"}
    for name, content in contents.items():
        container.upload_blob(name, content)
    container.delete_blob("gone")
    server.stop(signal.SIGKILL)

    server = serve("--location", tmp_path)
    queue = server.queue_service().get_queue_client("jobs")
    assert queue.get_queue_properties().metadata == {"a": "b"}
    assert drain(queue) == ["waiting"]
    queue.delete_message(held)
    container = server.blob_service().get_container_client("files")
    del contents["gone"]
    assert {blob.name: container.download_blob(blob.name).readall()
            for blob in container.list_blobs()} == contents


def content_of(name):
    """One in ten is large enough to be streamed to a file."""
    return name.encode() * (100_000 if name.endswith("0") else 10)


class Load:
    """Puts and deletes from several threads. What was cut off before its answer is in no set."""

    def __init__(self):
        self.numbers = itertools.count()
        self.kept, self.deleted = set(), set()

    def prepare(self, server):
        server.queue("PUT", "/jobs")
        server.blob("PUT", "/files?restype=container")
        TableCalls(server).create()

    def step(self, server):
        number = next(self.numbers)
        name = f"item-{number}"
        message = server.queue("POST", "/jobs/messages", message_xml(name))
        blob = server.blob("PUT", f"/files/{name}", content_of(name), BLOCK_BLOB)
        assert (message.status, blob.status) == (201, 201)
        table = TableCalls(server)
        inserts = (part("POST", "/orders", entity(name, row, text=name * 40)) for row in ROWS)
        assert answers_in(table.transact(*inserts))[0][0] == 201
        if number % 7 == 0:
            self.kept.add(name)
            return
        receipt = urllib.parse.quote(message.xml[0].findtext("PopReceipt"), safe="")
        path = f"/jobs/messages/{message.xml[0].findtext('MessageId')}?popreceipt={receipt}"
        assert server.queue("DELETE", path).status == 204
        assert server.blob("DELETE", f"/files/{name}").status == 202
        deletes = (part("DELETE", path_of(name, row), None, {"If-Match": "*"}) for row in ROWS)
        assert answers_in(table.transact(*deletes))[0][0] == 204
        self.deleted.add(name)

    def run(self, server):
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                self.step(server)

    def verify(self, server):
        """Gives the names of the blobs."""
        messages = set(drain(server.queue_service().get_queue_client("jobs")))
        blobs = set(server.blob_service().get_container_client("files").list_blob_names())
        entities = TableCalls(server).entities()
        partitions = collections.Counter(found["PartitionKey"] for found in entities)
        assert self.kept and self.kept <= messages & blobs & set(partitions)
        assert self.deleted and not self.deleted & (messages | blobs | set(partitions))
        assert set(partitions.values()) == {len(ROWS)}
        assert all(found["text"] == found["PartitionKey"] * 40 for found in entities)
        assert all(server.blob("GET", f"/files/{name}").body == content_of(name) for name in blobs)
        return blobs


def test_kills_under_load_lose_nothing_and_bring_nothing_back(serve, tmp_path):
    """`LAZULI_KILLS=1000` makes it the long run."""
    chance, load = random.Random(7), Load()
    for _ in range(int(os.environ.get("LAZULI_KILLS", 30))):
        server = serve("--location", tmp_path, "--silent")
        load.prepare(server)
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            threads = [pool.submit(load.run, server) for _ in range(4)]
            time.sleep(chance.uniform(0.005, 0.08))
            server.stop(signal.SIGKILL)
        for thread in threads:
            thread.result()

    server = serve("--location", tmp_path, "--silent")
    blobs = load.verify(server)
    server.stop()
    files = list((tmp_path / "lazuli-data/devstoreaccount1/content").iterdir())
    assert len(files) == sum(name.endswith("0") for name in blobs)


def test_space_is_reused_after_deletes_and_expiry(serve, tmp_path):
    sizes = []
    for _ in range(4):
        server = serve("--location", tmp_path, "--silent")
        server.queue("PUT", "/jobs")
        server.blob("PUT", "/files?restype=container")
        for number in range(50):
            server.queue("POST", "/jobs/messages", message_xml("x" * 50_000))
            server.blob("PUT", f"/files/{number}", bytes(10_000 * number), BLOCK_BLOB)
        server.blob("DELETE", "/files?restype=container")
        server.control("POST", "clock", {"advance": "8d"})
        server.queue("GET", "/jobs/messages")
        server.stop()
        sizes.append(sum(file.stat().st_size for file in tmp_path.rglob("*")))
    assert sizes[-1] < 1.2 * sizes[0] < 10_000_000


def test_failed_commit_answers_500_and_leaves_memory_as_it_was(serve, tmp_path):
    server = serve("--location", tmp_path, "--silent")
    queue = server.queue_service(retry_total=0).create_queue("jobs")
    container = server.blob_service(retry_total=0).create_container("files")
    kept = queue.send_message("kept")
    container.upload_blob("a", b"old")

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    for change in (lambda: queue.send_message("lost"), queue.receive_message, queue.clear_messages,
                   lambda: queue.delete_message(kept), queue.delete_queue,
                   lambda: container.upload_blob("a", b"new", overwrite=True),
                   lambda: container.upload_blob("b", bytes(1 << 20)), container.delete_container):
        with pytest.raises(HttpResponseError) as failure:
            change()
        assert failure.value.status_code == 500
    assert [(seen.content, seen.dequeue_count) for seen in queue.peek_messages(32)] == [("kept", 0)]
    assert [blob.name for blob in container.list_blobs()] == ["a"]
    assert container.download_blob("a").readall() == b"old"

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    queue.send_message("later")
    server.stop(signal.SIGKILL)
    server = serve("--location", tmp_path)
    assert drain(server.queue_service().get_queue_client("jobs")) == ["kept", "later"]
    assert server.blob("GET", "/files/a").body == b"old"
