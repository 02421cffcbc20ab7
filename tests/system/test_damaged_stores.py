"""A store that has lost something is refused by name, and left byte for byte as it was."""

import contextlib
import signal
import sqlite3
import tarfile
from pathlib import Path

import pytest

from harness import lazuli, message_xml
from table_calls import TableCalls, entity, part


def files_under(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(location, *words):
    before = files_under(location)
    run = lazuli("serve", "--location", location, "--blob-port", 0, "--queue-port", 0, timeout=20)
    assert run.returncode == 2
    assert all(word in run.stderr for word in words), run.stderr
    assert files_under(location) == before


@pytest.fixture
def store(serve, tmp_path):
    """Gives the folder of an account with 200 messages and a blob in a file."""
    def fill(stop_by):
        server = serve("--location", tmp_path, "--silent")
        server.queue("PUT", "/jobs")
        server.blob("PUT", "/files?restype=container")
        server.blob("PUT", "/files/large", bytes(1 << 20), {"x-ms-blob-type": "BlockBlob"})
        for number in range(200):
            assert server.queue("POST", "/jobs/messages", message_xml(number)).status == 201
        server.stop(stop_by)
        return tmp_path / "lazuli-data/devstoreaccount1"
    return fill


def flip_middle(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


def flip_header(path):
    path.write_bytes(b"\0" + path.read_bytes()[1:])


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[:path.stat().st_size // 2])


def empty(path):
    path.write_bytes(b"")


@pytest.mark.parametrize("stop_by", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("damage", [empty, Path.unlink])
def test_a_lost_database_is_not_taken_for_a_new_store(store, tmp_path, stop_by, damage):
    damage(store(stop_by) / "store.sqlite")
    assert_refused(tmp_path, "store.sqlite")


@pytest.mark.parametrize("damage", [flip_middle, flip_header, cut_in_half, empty, Path.unlink])
def test_a_damaged_log_is_noticed(store, tmp_path, damage):
    damage(store(signal.SIGKILL) / "store.sqlite-wal")
    assert_refused(tmp_path, "store.sqlite-wal", "store.mark")


def test_removing_the_mark_accepts_what_is_left(store, serve, tmp_path):
    folder = store(signal.SIGKILL)
    cut_in_half(folder / "store.sqlite-wal")
    (folder / "store.mark").unlink()
    answer = serve("--location", tmp_path).queue("GET", "/jobs?comp=metadata")
    assert 0 < int(answer.headers["x-ms-approximate-messages-count"]) < 200


def test_lost_content_is_named(store, tmp_path):
    (lost,) = (store(signal.SIGKILL) / "content").iterdir()
    lost.unlink()
    assert_refused(tmp_path, f"content/{lost.name}")


@pytest.mark.parametrize("damage", [lambda row: row[:-1], lambda row: row + b"\x05ab",
                                    lambda row: row.replace(b"\0\4note", b"\x63\4note")],
                         ids=["cut short", "a member too many", "no such type"])
def test_a_damaged_row_of_entities_is_refused(serve, tmp_path, damage):
    server = serve("--location", tmp_path)
    table = TableCalls(server)
    table.create()
    table.transact(*(part("POST", "/orders", entity("p", row, note="text")) for row in "ab"))
    server.stop()
    store = tmp_path / "lazuli-data/devstoreaccount1/store.sqlite"
    with contextlib.closing(sqlite3.connect(store)) as database, database:
        (row,), = database.execute("SELECT document FROM entities")
        database.execute("UPDATE entities SET document = ?", [damage(row)])
    assert_refused(tmp_path, "store.sqlite")


def test_a_created_account_without_its_keys_is_not_passed_over(serve, tmp_path):
    server = serve("--location", tmp_path)
    server.control("POST", "accounts", {"name": "extra"})
    server.stop()
    next(tmp_path.glob("lazuli-data/extra.*/keys")).unlink()
    assert_refused(tmp_path, "keys")


@pytest.mark.parametrize("damage", [flip_middle, flip_header, Path.unlink])
def test_a_damaged_log_of_format_1_is_noticed(tmp_path, damage):
    with tarfile.open(Path(__file__).parent / "store-1-killed.tar.gz") as archive:
        archive.extractall(tmp_path)
    damage(tmp_path / "lazuli-data/devstoreaccount1/store.sqlite-wal")
    assert_refused(tmp_path, "store.sqlite-wal")
