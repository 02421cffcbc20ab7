"""Starts Lazuli and its peers on loopback, as their users do, and talks to them."""

import base64
import contextlib
import hmac
import http.client
import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.parse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

KEY = base64.b64decode(
    "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==")
LAZULI = os.environ["LAZULI"]
PEERS = Path(os.environ["PEERS"])


def account_sas(account: str = "devstoreaccount1") -> str:
    fields = {"sp": "rwdlacup", "ss": "bq", "srt": "sco", "se": "2099-01-01T00:00:00Z",
              "sv": "2019-12-12"}
    text = account + "\n{sp}\n{ss}\n{srt}\n\n{se}\n\n\n{sv}\n".format(**fields)
    signature = base64.b64encode(hmac.digest(KEY, text.encode(), "sha256")).decode()
    return urllib.parse.urlencode({**fields, "sig": signature})


@dataclass
class Running:
    process: subprocess.Popen[bytes]
    blob_port: int
    queue_port: int
    table_port: int
    seconds_to_answer: float = 0

    def memory_mib(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def call(port: int, method: str, path: str, body: bytes | memoryview = b"",
         account: str = "devstoreaccount1") -> int:
    """Makes one call with a SAS, and gives the size of its answer."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        headers = {"x-ms-version": "2021-04-10"}
        if method == "PUT" and path.startswith("/files/") and "?" not in path:
            headers["x-ms-blob-type"] = "BlockBlob"
        separator = "&" if "?" in path else "?"
        connection.request(method, f"/{account}{path}{separator}{account_sas(account)}", body,
                           headers)
        answer = connection.getresponse()
        if answer.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer.status} {answer.read()!r}")
        buffer = bytearray(1 << 20)
        return sum(iter(lambda: answer.readinto(buffer), 0))


def control(server: Running, path: str, body: dict[str, str]) -> None:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.queue_port)) as link:
        link.request("POST", f"/_lazuli/{path}", json.dumps(body))
        if (answer := link.getresponse()).status != 200:
            raise RuntimeError(f"{path}: {answer.read()!r}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def command_of(name: str, folder: str, ports: list[int], pem: Path | None) -> list[str]:
    blob, queue, table = map(str, ports)
    flags = ["--location", folder, "--blobPort", blob, "--queuePort", queue, "--tablePort", table,
             *(["--cert", str(pem), "--key", str(pem)] if pem else [])]
    if name == "lazuli":
        return [LAZULI, "serve", *flags]
    if name == "azurite":
        return [str(PEERS / "bin/node"), str(PEERS / "bin/azurite"), *flags, "--disableTelemetry"]
    tls = (f" ssl; ssl_protocols TLSv1.3; ssl_certificate {pem}; ssl_certificate_key {pem}"
           if pem else "")
    Path(folder, "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off;"
        f"keepalive_requests 1000000000; server {{ listen 127.0.0.1:{queue};"
        "return 200 '<?xml version=\"1.0\" encoding=\"utf-8\"?><QueueMessagesList />'; }"
        f"server {{ listen 127.0.0.1:{blob}{tls}; sendfile on;"
        f"location /devstoreaccount1/files/ {{ alias {folder}/; }} }} }}")
    return ["/usr/sbin/nginx", "-e", "stderr", "-c", f"{folder}/nginx.conf"]


@contextlib.contextmanager
def running(name: str, folder: str | None = None, pem: Path | None = None) -> Iterator[Running]:
    """On disk, with the access log on but thrown away. With `pem`, over HTTPS."""
    with tempfile.TemporaryDirectory() as scratch:
        blob, queue, table = free_port(), free_port(), free_port()
        command = command_of(name, folder or scratch, [blob, queue, table], pem)
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            try:
                while process.poll() is None:
                    with contextlib.suppress(ConnectionError):
                        if pem:
                            socket.create_connection(("127.0.0.1", blob)).close()
                        else:
                            call(queue, "GET", "/?comp=list")
                        break
                    time.sleep(0.0005)
                yield Running(process, blob, queue, table, time.perf_counter() - started)
            finally:
                process.terminate()
