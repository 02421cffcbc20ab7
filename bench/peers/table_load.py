"""Puts a load on a server's Table service."""

import base64
import email.utils
import hmac
import json
import time
import urllib.error
import urllib.request

from load import Load, run_wrk
from servers import KEY, Running

ENTITY = json.dumps({
    "PartitionKey": "%s", "RowKey": "%s", "Customer": "Ada Example", "Note": "x" * 100, "Items": 3,
    "Total": 12.5, "Paid": True, "At@odata.type": "Edm.DateTime", "At": "2026-01-01T09:00:00Z"})
PATHS = {"insert": "orders", "get": "orders(PartitionKey='p',RowKey='500')",
         "transaction": "orders", "page": "orders()"}


def credentials(path: str) -> tuple[str, str]:
    """A date, and the Shared Key Lite authorization for it."""
    date = email.utils.formatdate(usegmt=True)
    digest = hmac.digest(KEY, f"{date}\n/devstoreaccount1/devstoreaccount1/{path}".encode(),
                         "sha256")
    return date, f"SharedKeyLite devstoreaccount1:{base64.b64encode(digest).decode()}"


def call(server: Running, path: str, body: str | None = None, method: str | None = None) -> bytes:
    date, authorization = credentials(path)
    request = urllib.request.Request(
        f"http://127.0.0.1:{server.table_port}/devstoreaccount1/{path}",
        None if body is None else body.encode(),
        {"x-ms-version": "2019-02-02", "x-ms-date": date, "Authorization": authorization,
         "Accept": "application/json;odata=minimalmetadata", "Content-Type": "application/json"},
        method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return bytes(answer.read())


def create_table(server: Running) -> None:
    # Azurite opens this port last.
    while server.process.poll() is None:
        try:
            call(server, "Tables", '{"TableName": "orders"}')
            return
        except urllib.error.URLError as cause:
            if not isinstance(cause.reason, ConnectionError):
                raise
            time.sleep(0.01)


def table_load(server: Running, work: str) -> Load:
    """For a server that has no table yet."""
    create_table(server)
    if work in ("get", "page"):
        for row in range(1000):
            call(server, "orders", ENTITY % ("p", row))
    connections = 32 if work in ("get", "insert") else 4
    signed = credentials("$batch" if work == "transaction" else PATHS[work])
    load = run_wrk(server, server.table_port, connections, "table_load.lua",
                   [work, PATHS[work], *signed, ENTITY])
    # A transaction that fails is answered with 202 too.
    if not json.loads(call(server, "orders()"))["value"]:
        raise RuntimeError(f"the load '{work}' stored nothing")
    return load


def table_load_once(server: Running, work: str) -> Load:
    """Leaves no table behind, since what Azurite holds slows it down."""
    load = table_load(server, work)
    call(server, "Tables('orders')", method="DELETE")
    return load
