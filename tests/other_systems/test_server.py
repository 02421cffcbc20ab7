import concurrent.futures
import contextlib
import http.client
import json
import os
import random
import signal
import socket
import subprocess
import tarfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from harness import ACCOUNT, ROOT, eventually, signed_headers
from test_durability import Load

REPLAY = Path(os.environ.get("CONFORMANCE", ROOT.parent / "shared/conformance")) / "replay"
LARGE = random.Random(1).randbytes(9 << 20)


@pytest.mark.skipif(not REPLAY.exists(), reason="the recordings of Azure are not there")
def test_it_answers_as_azure_did(system, serve, tmp_path):
    server = serve(system, "--location", tmp_path)
    subprocess.run([REPLAY, "--blob", server.blob_url, "--queue", server.queue_url,
                    "--table", server.table_url, "--exact"], check=True, timeout=1800)


def test_kills_under_load_lose_nothing_and_bring_nothing_back(system, serve, tmp_path):
    chance, load = random.Random(7), Load()
    for _ in range(int(os.environ.get("LAZULI_KILLS", 20))):
        server = serve(system, "--location", tmp_path)
        load.prepare(server)
        done = len(load.deleted)
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            threads = [pool.submit(load.run, server) for _ in range(4)]
            try:
                eventually(lambda: len(load.deleted) > done)
                time.sleep(chance.uniform(0, 0.1))
            finally:
                server.stop(signal.SIGKILL)
        for thread in threads:
            thread.result()

    load.verify(serve(system, "--location", tmp_path))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_store_goes_from_x64_linux_and_back(system, serve, tmp_path, stop):
    location = tmp_path.joinpath("données 数据 🗄", *["beyond Windows' 260 characters"] * 9)
    for turn, place in enumerate([None, system, None]):
        server = serve(place, "--location", location)
        queue = server.queue_service().get_queue_client("orders")
        files = server.blob_service().get_container_client("files")
        if turn == 0:
            queue.create_queue()
            files.create_container()
        assert [each.content for each in queue.peek_messages(32)] == ["é0", "é1"][:turn]
        for earlier in range(turn):
            assert files.download_blob(f"é/{earlier}").readall() == LARGE[earlier:]
        assert len(server.control("GET", "accounts").json["accounts"]) == 1 + turn
        queue.send_message(f"é{turn}")
        files.upload_blob(f"é/{turn}", LARGE[turn:])
        # Windows has devices of these names.
        for name in (["aux", "con", "nul"][turn], "dropped"):
            assert server.control("POST", "accounts", {"name": name}).status == 200
        assert server.control("DELETE", "accounts?account=dropped").status == 200
        said = server.stop(stop)
        assert "données 数据" in said
        if stop == signal.SIGINT:
            assert server.process.returncode == 0 and "Transactions of" in said
            assert list(location.glob("lazuli-data/dropped*")) == []


def test_a_store_of_the_first_format_opens(system, serve, tmp_path):
    with tarfile.open(ROOT / "tests/system/store-1-killed.tar.gz") as archive:
        archive.extractall(tmp_path)
    server = serve(system, "--location", tmp_path)
    assert len(server.queue_service().get_queue_client("jobs").peek_messages(32)) == 20
    assert server.blob("GET", "/files/joined").body == bytes(range(70)) * 2


def test_a_blob_deleted_while_it_is_read_arrives_whole_and_then_goes(system, serve, tmp_path):
    server = serve(system, "--location", tmp_path)
    files = server.blob_service().create_container("files")
    files.upload_blob("a", LARGE * 4)
    with contextlib.closing(http.client.HTTPConnection(urlsplit(server.blob_url).netloc)) as link:
        target = f"/{ACCOUNT}/files/a"
        link.request("GET", target, headers=signed_headers("GET", target))
        answer = link.getresponse()
        files.delete_blob("a")
        assert answer.read() == LARGE * 4
    eventually(lambda: not list(tmp_path.glob("lazuli-data/*/content/*")))


def test_a_seed_folder_may_be_deep(system, serve, tmp_path):
    name = "/".join(["é" * 50] * 6) + ".txt"
    (tmp_path / "site" / name).parent.mkdir(parents=True)
    (tmp_path / "site" / name).write_bytes(b"a\r\n\x1a")
    (tmp_path / "é.toml").write_text('[[container]]\nname = "files"\nfolder = "site"\n')
    server = serve(system, "--in-memory", "--seed-file", tmp_path / "é.toml")
    files = server.blob_service().get_container_client("files")
    assert files.download_blob(name).readall() == b"a\r\n\x1a"


def test_a_folder_or_a_port_serves_one_server(system, serve, tmp_path):
    server = serve(system, "--location", tmp_path)
    assert b"in use by another" in system.run("serve", "--fixture", "--location", tmp_path).stderr
    port = server.blob_url.rpartition(":")[2]
    assert b"cannot listen" in system.run("serve", "--fixture", "--blob-port", port).stderr


def test_a_log_that_is_gone_is_noticed(system, serve, tmp_path):
    server = serve(system, "--location", tmp_path)
    assert server.queue("PUT", "/jobs").status == 201
    server.stop(signal.SIGKILL)
    (tmp_path / "lazuli-data" / ACCOUNT / "store.sqlite-wal").unlink()
    assert b"damaged or gone" in system.run("serve", "--fixture", "--location", tmp_path).stderr


def test_a_long_poll_ends_when_its_client_leaves(system, serve):
    server = serve(system, "--in-memory")
    server.queue("PUT", "/jobs")
    with socket.create_connection(("127.0.0.1", urlsplit(server.queue_url).port), 60) as client:
        client.sendall(b"GET /_lazuli/wait?queue=jobs&timeout=10m HTTP/1.1\r\n"
                       b"Host: localhost\r\n\r\n")
        assert server.control("GET", "health").status == 200
        client.shutdown(socket.SHUT_WR)
        assert client.recv(100) == b""


def test_a_fixture_ends_with_its_input(system):
    ended = system.run("serve", "--fixture")
    assert ended.returncode == 0
    assert json.loads(ended.stdout.splitlines()[0])["name"] == "devstoreaccount1"


def test_https(system, serve, tmp_path):
    certificate = tmp_path / "é.pem"
    server = serve(system, "--in-memory", "--generate-cert", certificate)
    files = server.blob_service(connection_verify=str(certificate)).create_container("files")
    assert files.upload_blob("a", LARGE[:999_999]).download_blob().readall() == LARGE[:999_999]


def test_control_commands_and_globs(system, serve):
    server = serve(system, "--in-memory")
    at = ("--url", server.queue_url)
    assert system.run("faults", "add", *at, "--type", "error", "--operation", "*",
                      "--resource", "o*[a-c]?[!x]").returncode == 0
    names = ["orders-a12", "orders-a1x", "orders-d12", "oabab", "xa12"]
    assert [server.queue("PUT", f"/{name}").status for name in names] == [503, 201, 201, 503, 201]
    assert system.run("clock", "advance", "8d", *at).returncode == 0
    assert server.control("GET", "clock").json["offset_seconds"] == 8 * 86_400
