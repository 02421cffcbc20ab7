"""One Lazuli server for the session, and an account of its own for each test."""

import json
import os
import subprocess
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pytest


@dataclass
class Storage:
    url: str
    account: str = ""
    connection_string: str = ""

    def control(self, method: str, path: str, **body: object) -> Any:
        """Calls the control API for this account."""
        query = f"?account={self.account}" if self.account else ""
        request = urllib.request.Request(f"{self.url}/_lazuli/{path}{query}", method=method,
                                         data=json.dumps(body).encode() if body else None)
        with urllib.request.urlopen(request) as response:
            return json.load(response)


@pytest.fixture(scope="session")
def lazuli_url() -> Iterator[str]:
    command = [os.environ.get("LAZULI", "lazuli"), "serve", "--in-memory", "--silent",
               "--blob-port", "0", "--queue-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        yield next(line.split()[-1] for line in server.stdout if "Queue service" in line)
        server.terminate()


@pytest.fixture
def storage(lazuli_url: str) -> Iterator[Storage]:
    created = Storage(lazuli_url).control("POST", "accounts")
    storage = Storage(lazuli_url, created["name"], created["connection_string"])
    yield storage
    storage.control("DELETE", "accounts")
