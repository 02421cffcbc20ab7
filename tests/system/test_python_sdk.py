"""The official Python SDK, unmodified."""

import json
import random

import pytest
from azure.core import MatchConditions
from azure.core.exceptions import ResourceExistsError, ResourceModifiedError


@pytest.mark.parametrize("options", [{}, {"max_single_put_size": 1 << 20, "max_block_size": 1 << 20,
                                          "max_single_get_size": 1 << 20}], ids=["whole", "blocks"])
def test_work_ticket_of_five_mebibytes(server, options):
    payload = random.Random(1).randbytes(5 << 20)
    container = server.blob_service(**options).create_container("payloads")
    queue = server.queue_service().create_queue("tickets")
    container.upload_blob("job 1/é.bin", payload, validate_content=True)
    queue.send_message(json.dumps({"blob": "job 1/é.bin"}))

    message = queue.receive_message()
    name = json.loads(message.content)["blob"]
    assert container.download_blob(name, validate_content=True).readall() == payload
    assert container.download_blob(name, offset=1000, length=10).readall() == payload[1000:1010]
    queue.delete_message(message)
    container.delete_blob(name)
    assert list(container.list_blobs()) == []
    assert queue.get_queue_properties().approximate_message_count == 0


def test_queues_are_listed_in_pages_with_metadata(server):
    service = server.queue_service()
    for name in ("aaa-1", "aaa-2", "aaa-3", "bbb"):
        service.create_queue(name, metadata={"Owner": name})
    pages = service.list_queues("aaa", include_metadata=True, results_per_page=2).by_page()
    assert [[queue.metadata["Owner"] for queue in page] for page in pages] \
        == [["aaa-1", "aaa-2"], ["aaa-3"]]


def test_conditional_writes(server):
    blob = server.blob_service().create_container("files").get_blob_client("a")
    first = blob.upload_blob(b"1")
    with pytest.raises(ResourceExistsError):
        blob.upload_blob(b"2")
    condition = {"etag": first["etag"], "match_condition": MatchConditions.IfNotModified}
    blob.upload_blob(b"3", overwrite=True, **condition)
    with pytest.raises(ResourceModifiedError):
        blob.upload_blob(b"4", overwrite=True, **condition)
    assert blob.download_blob().readall() == b"3"
