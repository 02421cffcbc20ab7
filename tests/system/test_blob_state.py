"""Every kind of Blob state, made through the Python SDK, and what it must outlast."""

import random
import resource
import signal

import pytest
from azure.core.exceptions import HttpResponseError
from azure.storage.blob import AccessPolicy, BlobServiceClient, RetentionPolicy, generate_blob_sas

from harness import ACCOUNT, KEY

FLAGS = ["--silent", "--versioning", "--container-retention", "7"]
EVERYTHING = ["snapshots", "metadata", "uncommittedblobs", "copy", "deleted", "tags", "versions"]
LARGE = random.Random(1).randbytes(1 << 20)


def readable(blob):
    return blob.url + "?" + generate_blob_sas(ACCOUNT, blob.container_name, blob.blob_name,
                                              account_key=KEY, permission="r", expiry="2099-01-01")


def fill(service):
    service.set_service_properties(delete_retention_policy=RetentionPolicy(True, 3))
    service.create_container("gone").upload_blob("a", b"a")
    service.delete_container("gone")
    files = service.create_container("files")
    files.set_container_access_policy({"readers": AccessPolicy("r")}, public_access="blob")
    first = files.get_blob_client("block").upload_blob(b"one", tags={"k": "old"})
    block = files.upload_blob("block", LARGE, overwrite=True, tags={"k": "v"})
    block.delete_blob(version_id=first["version_id"])
    block.set_standard_blob_tier("Cool")
    block.acquire_lease()
    files.get_blob_client("staged").stage_block("1", b"x")
    log = files.get_blob_client("log")
    log.create_append_blob()
    log.append_block(b"one")
    log.append_block_from_url(readable(block), source_offset=5, source_length=5)
    disk = files.get_blob_client("disk")
    disk.create_page_blob(1 << 20)
    disk.upload_page(LARGE[:2048], 512, 2048)
    disk.create_snapshot()
    disk.clear_page(1024, 512)
    files.get_blob_client("copy").start_copy_from_url(disk.url)
    files.get_blob_client("flat").upload_blob_from_url(readable(disk))


def everything(server):
    """All that the account shows, without what differs from one request to the next."""
    paths = ["/?restype=service&comp=properties", "/?comp=list&include=deleted",
             "/?comp=blobs&where=k%3D'v'", "/files?restype=container&comp=acl",
             f"/files?restype=container&comp=list&include={','.join(EVERYTHING)}",
             "/files/block", "/files/log", "/files/disk", "/files/copy", "/files/flat",
             "/files/disk?comp=pagelist", "/files/staged?comp=blocklist&blocklisttype=all"]
    answers = [server.blob("GET", path, b"", {"host": "localhost"}) for path in paths]
    assert {answer.status for answer in answers} == {200}
    return [answer.body for answer in answers]


@pytest.fixture
def filled(serve, tmp_path):
    server = serve("--location", tmp_path, *FLAGS)
    fill(server.blob_service())
    return server


def test_content_is_what_was_written(filled):
    disk = bytes(512) + LARGE[:512] + bytes(512) + LARGE[1024:2048] + bytes((1 << 20) - 2560)
    assert everything(filled)[5:10] == [LARGE, b"one" + LARGE[5:10], disk, disk, disk]


def test_it_outlasts_a_kill(filled, serve, tmp_path):
    before = everything(filled)
    filled.stop(signal.SIGKILL)
    assert everything(serve("--location", tmp_path)) == before


def test_it_outlasts_a_snapshot_a_reset_and_a_restore(filled, serve, tmp_path):
    before = everything(filled)
    saved = filled.control("POST", "snapshots", {"name": "full"}).json
    assert (saved["containers"], saved["blobs"]) == (1, 5)
    assert filled.control("POST", "reset").status < 300
    assert filled.control("POST", "restore", {"name": "full"}).status < 300
    assert everything(filled) == before
    filled.stop(signal.SIGKILL)
    assert everything(serve("--location", tmp_path)) == before


def test_failed_commits_leave_it_as_it_was(filled):
    before = everything(filled)
    service = filled.blob_service(retry_total=0)
    files = service.get_container_client("files")
    log, disk, block = map(files.get_blob_client, ["log", "disk", "block"])
    gone = next(iter(service.list_containers("gone", include_deleted=True)))
    resource.prlimit(filled.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    for change in (lambda: log.append_block(b"x"), log.seal_append_blob, log.delete_blob,
                   lambda: disk.upload_page(bytes(1024), 1024, 1024), disk.create_snapshot,
                   lambda: disk.resize_blob(512), lambda: disk.delete_blob("include"),
                   lambda: log.set_blob_tags({"k": "v"}), log.acquire_lease, block.undelete_blob,
                   files.delete_container,
                   lambda: service.undelete_container("gone", gone.version)):
        with pytest.raises(HttpResponseError) as failure:
            change()
        assert failure.value.status_code == 500
    assert everything(filled) == before


def test_page_diff(server):
    disk = server.blob_service().create_container("files").get_blob_client("disk")
    disk.create_page_blob(8 << 40)
    disk.upload_page(LARGE[:1024], 0, 1024)
    snapshot = disk.create_snapshot()
    disk.clear_page(512, 512)
    disk.upload_page(LARGE[:512], 1 << 40, 512)
    assert {(run.start, run.end, run.cleared)
            for run in disk.list_page_ranges(previous_snapshot=snapshot)} \
        == {(512, 1023, True), (1 << 40, (1 << 40) + 511, False)}
    disk.create_page_blob(512)
    with pytest.raises(HttpResponseError, match="BlobOverwritten"):
        list(disk.list_page_ranges(previous_snapshot=snapshot))


def test_batch(server):
    files = server.blob_service().create_container("files")
    for name in ("a", "b c/é"):
        files.upload_blob(name, b"x")
    files.set_standard_blob_tier_blobs("Cool", "a", "b c/é")
    answers = files.delete_blobs("a", "absent", "b c/é", raise_on_any_failure=False)
    assert [answer.status_code for answer in answers] == [202, 404, 202]


def test_copy_from_another_account_outlives_it_and_shows_no_signature(server):
    other = server.control("POST", "accounts").json
    service = BlobServiceClient.from_connection_string(other["connection_string"])
    source = service.create_container("theirs").upload_blob("a", LARGE)
    copy = server.blob_service().create_container("files").get_blob_client("a")
    with pytest.raises(HttpResponseError, match="CannotVerifyCopySource"):
        copy.start_copy_from_url(source.url)
    sas = generate_blob_sas(other["name"], "theirs", "a", permission="r", expiry="2099-01-01",
                            account_key=service.credential.account_key)
    copy.start_copy_from_url(f"{source.url}?{sas}")
    assert server.control("DELETE", f"accounts?account={other['name']}").status < 300
    assert copy.download_blob().readall() == LARGE
    assert "sig=" not in copy.get_blob_properties().copy.source
