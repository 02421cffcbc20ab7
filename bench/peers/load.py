"""Runs wrk against a server."""

import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from servers import KEY, Running, account_sas

SECONDS = 3
BLOB_SIZE = 5000


@dataclass
class Load:
    rate: float
    # Of processor time, for each request.
    server_us: float
    wrk_us: float


def run_wrk(server: Running, port: int, connections: int, script: str, arguments: list[str],
            reads_answers: bool = False) -> Load:
    def children_seconds() -> float:
        return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))

    server_before, wrk_before = server.processor_seconds(), children_seconds()
    output = subprocess.check_output(
        ["wrk", "-t1", f"-c{connections}", f"-d{SECONDS}", "--timeout", "30",
         "-s", str(Path(__file__).with_name(script)), f"http://127.0.0.1:{port}", "--", *arguments],
        env={**os.environ, **({"READS_ANSWERS": "1"} if reads_answers else {})}, text=True)
    rate = float(output.split()[-1])
    millions = rate * SECONDS / 1e6
    return Load(rate, (server.processor_seconds() - server_before) / millions,
                (children_seconds() - wrk_before) / millions)


def load(server: Running, work: str, connections: int = 32, sas: bool = False,
         size: int = BLOB_SIZE, account: str = "devstoreaccount1") -> Load:
    """One of the works in load.lua."""
    port = server.blob_port if work in ("get", "put", "blobs") else server.queue_port
    return run_wrk(server, port, connections, "load.lua",
                   [work, account, KEY.hex(), str(size), *([account_sas(account)] if sas else [])],
                   work == "cycle")
