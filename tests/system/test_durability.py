"""What was acknowledged survives a kill, and what failed leaves no trace."""

import http.client
import itertools
import random
import resource
import signal
import threading
import time

import pytest
from azure.core.exceptions import HttpResponseError

from harness import message_xml

BLOCK_BLOB = {"x-ms-blob-type": "BlockBlob"}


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
    return name.encode() * (100_000 if name.endswith("0") else 10)


def test_kills_under_load_lose_nothing_acknowledged(serve, tmp_path):
    chance = random.Random(7)
    numbers = itertools.count()
    messages, blobs = set(), set()

    def load(server):
        try:
            while True:
                name = f"item-{next(numbers)}"
                if server.queue("POST", "/jobs/messages", message_xml(name)).status == 201:
                    messages.add(name)
                if server.blob("PUT", f"/files/{name}", content_of(name), BLOCK_BLOB).status == 201:
                    blobs.add(name)
        except (OSError, http.client.HTTPException):
            return

    for _ in range(15):
        server = serve("--location", tmp_path, "--silent")
        server.queue("PUT", "/jobs")
        server.blob("PUT", "/files?restype=container")
        threads = [threading.Thread(target=load, args=(server,)) for _ in range(4)]
        for thread in threads:
            thread.start()
        time.sleep(chance.uniform(0.02, 0.1))
        server.stop(signal.SIGKILL)
        for thread in threads:
            thread.join()

    server = serve("--location", tmp_path, "--silent")
    assert messages and messages <= set(drain(server.queue_service().get_queue_client("jobs")))
    stored = {blob.name for blob in server.blob_service().get_container_client("files").list_blobs()}
    assert blobs and blobs <= stored
    assert all(server.blob("GET", f"/files/{name}").body == content_of(name) for name in stored)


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
