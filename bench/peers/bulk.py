"""How long one account's poll waits while another's bulk work goes on."""

import concurrent.futures
import contextlib
import http.client
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from servers import LAZULI, Running, account_sas, call, control


def seed_deep_store(folder: str, account: str = "devstoreaccount1", blobs: int = 0,
                    messages: int = 1_000_000) -> None:
    """Leaves so many messages in the queue `jobs`, and blobs in `files`."""
    seed = Path(folder, "seed.toml")
    named = "" if account == "devstoreaccount1" else f'[[account]]\nname = "{account}"\n'
    seed.write_text(
        f'{named}[[queue]]\naccount = "{account}"\nname = "jobs"\nmessages = ['
        + '"message",' * messages
        + f']\n[[container]]\naccount = "{account}"\nname = "files"\n[container.blobs]\n'
        + "".join(f'b{number} = "x"\n' for number in range(blobs)))
    command = [LAZULI, "serve", "--location", folder, "--seed-file", str(seed),
               "--blob-port", "0", "--queue-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as seeding:
        assert seeding.stdout is not None
        seeding.stdout.readline()
        seeding.terminate()


def longest_poll_ms(server: Running, work: Callable[[], object]) -> float:
    """Polls the default account during `work`, and for two seconds of the upkeep that follows."""
    def work_and_rest() -> None:
        work()
        time.sleep(2)

    longest = 0.0
    with (contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.queue_port)) as link,
          concurrent.futures.ThreadPoolExecutor() as pool):
        working = pool.submit(work_and_rest)
        while not working.done():
            started = time.perf_counter()
            link.request("GET", f"/devstoreaccount1/empty/messages?{account_sas()}")
            link.getresponse().read()
            longest = max(longest, time.perf_counter() - started)
            time.sleep(0.001)
        working.result()
    return longest * 1000


def stalls(server: Running) -> Iterator[tuple[str, float]]:
    """For a server whose account `deep` was filled by `seed_deep_store`."""
    def of_deep(port: int, method: str, path: str) -> Callable[[], object]:
        return lambda: call(port, method, path, account="deep")

    def expire() -> None:
        control(server, "clock?account=deep", {"advance": "8d"})
        call(server.queue_port, "GET", "/jobs/messages", account="deep")

    call(server.queue_port, "PUT", "/empty")
    works: dict[str, Callable[[], object]] = {
        "nothing": lambda: None,
        "a snapshot": lambda: control(server, "snapshots?account=deep", {}),
        "Clear Messages": of_deep(server.queue_port, "DELETE", "/jobs/messages"),
        "Delete Container": of_deep(server.blob_port, "DELETE", "/files?restype=container"),
        "a restore": lambda: control(server, "restore?account=deep", {}),
        "expiry": expire,
        "a reset": lambda: control(server, "reset?account=deep", {}),
    }
    for name, work in works.items():
        yield name, longest_poll_ms(server, work)
