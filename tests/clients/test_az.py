"""The Azure command line, unmodified."""

import json
import os
import subprocess

import pytest

from harness import ACCOUNT, send


@pytest.fixture
def az(server, tmp_path):
    environment = {**os.environ, "AZURE_CONFIG_DIR": str(tmp_path / "az"),
                   "AZURE_CORE_COLLECT_TELEMETRY": "false", "AZURE_CORE_ONLY_SHOW_ERRORS": "true",
                   "AZURE_STORAGE_CONNECTION_STRING": server.connection_string}

    def run(command):
        done = subprocess.run(["az", "storage", *command.split()], env=environment, cwd=tmp_path,
                              capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "null")

    return run


def test_blobs(az, server, tmp_path):
    (tmp_path / "a.txt").write_text("hello")
    az("container create -n files")
    az("blob upload -c files -n dir/a.txt -f a.txt --metadata owner=me")
    az("blob copy start -c files -b b.txt --source-container files --source-blob dir/a.txt")
    assert [(blob["name"], blob["metadata"]) for blob in az("blob list -c files --include m")] \
        == [("b.txt", {"owner": "me"}), ("dir/a.txt", {"owner": "me"})]
    az("blob download -c files -n b.txt -f b.txt")
    assert (tmp_path / "b.txt").read_text() == "hello"
    sas = az("blob generate-sas -c files -n b.txt --permissions r --expiry 2099-01-01T00:00Z")
    assert send(server.blob_url, "GET", f"/{ACCOUNT}/files/b.txt?{sas}").body == b"hello"


def test_queues(az):
    az("queue create -n jobs")
    az("message put -q jobs --content hello")
    [message] = az("message get -q jobs")
    assert message["content"] == "hello"
    az(f"message delete -q jobs --id {message['id']} --pop-receipt {message['popReceipt']}")
