"""Measures Lazuli beside Azurite, nginx and SimPy, and prints ratios. Arguments pick sections."""

import base64
import concurrent.futures
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bulk import seed_deep_store, stalls
from commands import time_commands
from https import processor_ms_a_get
from load import BLOB_SIZE, SECONDS, Load, load
from screens import screen_times
from servers import KEY, LAZULI, PEERS, Running, call, control, running
from suite import suite_seconds
from table_load import table_load, table_load_once

HERE = Path(__file__).parent


def show(work: str, ours: float, peer: str, theirs: float, unit: str, less: bool = False) -> None:
    ratio = theirs / ours if less else ours / theirs
    print(f"{work:<46}{ours:>13,.1f} {unit:<5}{peer:>12}{theirs:>12,.1f}{ratio:>9,.2f}x",
          flush=True)


def compare_loads(work: str, measure: Callable[[Running], Load], lazuli: Running,
                  azurite: Running) -> float:
    """Shows the medians of three turns each, and gives Azurite's rate."""
    def turn(server: Running) -> Load:
        time.sleep(1)  # The other one is still saving.
        return measure(server)

    def median(loads: list[Load]) -> Load:
        # Node.js compiles as it goes, so Azurite's first seconds are at half its speed.
        return sorted(loads[1:], key=lambda each: each.rate)[1]

    turns = [(turn(azurite), turn(lazuli)) for _ in range(4)]
    theirs, ours = median([first for first, _ in turns]), median([last for _, last in turns])
    show(work, ours.rate, "Azurite", theirs.rate, "/s")
    show(f"  processor time (wrk takes {ours.wrk_us:.1f})", ours.server_us, "Azurite",
         theirs.server_us, "us", less=True)
    show("  the most that wrk could send", 1e6 / ours.wrk_us, "Azurite", theirs.rate, "/s")
    return theirs.rate


def medians(measure: Callable[[], tuple[float, float]], runs: int = 3) -> tuple[float, float]:
    pairs = [measure() for _ in range(runs)]
    return statistics.median(a for a, _ in pairs), statistics.median(b for _, b in pairs)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def prepare(server: Running) -> None:
    for queue in ("/jobs", "/empty"):
        call(server.queue_port, "PUT", queue)
    call(server.blob_port, "PUT", "/files?restype=container")
    call(server.blob_port, "PUT", "/files/small", bytes(BLOB_SIZE))


def microbenchmarks(name: str) -> list[dict[str, float]]:
    output = subprocess.check_output(
        [f"{LAZULI}_bench", f"--benchmark_filter={name}", "--benchmark_format=json"],
        stderr=subprocess.DEVNULL)
    return list(json.loads(output)["benchmarks"])


def requests() -> None:
    works = {"poll": "empty poll", "cycle": "put-get-delete", "get": "5 KB blob get",
             "put": "5 KB blob put"}
    for work, title in works.items():
        for sas in (False, True):
            with running("lazuli") as lazuli, running("azurite") as azurite:
                prepare(lazuli)
                prepare(azurite)
                theirs = compare_loads(f"{title}, {'SAS' if sas else 'Shared Key'}",
                                       lambda server: load(server, work, sas=sas), lazuli, azurite)
        if work == "cycle":
            ours = microbenchmarks("put_get_delete/visible:0/hidden:0")[0]["items_per_second"]
            show("put-get-delete, in process", ours, "Azurite", theirs, "/s")


def tables() -> None:
    works = {"insert": "entity insert", "get": "entity get",
             "transaction": "transaction of 100 inserts", "page": "page of 1,000 entities"}
    for work, title in works.items():
        with running("lazuli") as lazuli, running("azurite") as azurite:
            compare_loads(title, lambda server: table_load_once(server, work), lazuli, azurite)
    for name in ("partition_query", "row_range_query"):
        few, many = (run["real_time"] for run in microbenchmarks(name))
        show(f"{name.replace('_', ' ')} among 1,000,000 entities", many, "10,000", few, "us",
             less=True)


def accounts() -> None:
    """Two clients put blobs at once: into an account each, and into one."""
    with running("lazuli") as server, concurrent.futures.ThreadPoolExecutor() as pool:
        def rate(*names: str) -> float:
            return sum(pool.map(lambda name: load(server, "put", 16, account=name).rate, names))

        for name in ("first", "second"):
            control(server, "accounts", {"name": name, "key": base64.b64encode(KEY).decode()})
            call(server.blob_port, "PUT", "/files?restype=container", account=name)
        apart, together = medians(lambda: (rate("first", "second"), rate("first", "first")))
    show("5 KB blob put, two accounts", apart, "one", together, "/s")


def limit() -> None:
    with running("lazuli") as lazuli, running("nginx") as nginx:
        prepare(lazuli)
        for connections in (1, 32):
            ours, theirs = medians(lambda: (load(lazuli, "poll", connections, sas=True).rate,
                                            load(nginx, "poll", connections, sas=True).rate))
            show(f"empty poll, SAS, connections: {connections}", ours, "nginx", theirs, "/s")
    for secure in (False, True):
        show(f"processor time of a 4 MiB get, {'HTTPS' if secure else 'HTTP'}",
             processor_ms_a_get("lazuli", secure), "nginx", processor_ms_a_get("nginx", secure),
             "ms", less=True)


def sizes() -> None:
    """Each size is held against the one before it, so that a cliff shows as a ratio below 1."""
    for work in ("put", "get"):
        before = 0.0
        for size in (1000, 5000, 30_000, 40_000, 100_000, 250_000, 300_000, 1 << 20, 4 << 20):
            with running("lazuli") as server:
                prepare(server)
                call(server.blob_port, "PUT", "/files/small", bytes(size))
                speed = load(server, work, connections=8, size=size).rate * size / 1e6
            show(f"blob {work}, {size:,} bytes", speed, "smaller", before or speed, "MB/s")
            before = speed


def memory() -> None:
    def at_rest(server: Running) -> float:
        time.sleep(6)
        return server.memory_mib()

    # A message's text is in memory, and a blob's content is not.
    for work, in_memory in (("messages", 100), ("blobs", 0)):
        with running("lazuli") as server:
            prepare(server)
            # The history stops growing at 1,000,000 arrivals, and the caches sooner.
            sent = 0.0
            while sent < (1e6 if work == "messages" else 1):
                sent += SECONDS * load(server, work, size=100).rate
            before = at_rest(server)
            count = sum(SECONDS * load(server, work, size=100).rate for _ in range(3))
            full = at_rest(server)
            each = (full - before) * 2 ** 20 / count
            show(f"memory beyond the content, {count:,.0f} {work}", each - in_memory, "content",
                 100, "B", less=True)
            call(server.queue_port, "DELETE", "/jobs/messages")
            call(server.blob_port, "DELETE", "/files?restype=container")
            show(f"memory once the {work} are deleted", at_rest(server), "full", full, "MiB",
                 less=True)


def restarts() -> None:
    """A start reads a store that one load has left."""
    fills: dict[str, Callable[[Running], float]] = {
        "messages": lambda server: load(server, "messages", size=100).rate,
        "blobs": lambda server: load(server, "blobs", size=100).rate,
        "entities": lambda server: 100 * table_load(server, "transaction").rate}
    costs = {}
    for name, fill in fills.items():
        with tempfile.TemporaryDirectory() as folder:
            with running("lazuli", folder) as server:
                prepare(server)
                millions = SECONDS * fill(server) / 1e6
            with running("lazuli", folder) as server:
                costs[name] = server.seconds_to_answer / millions
        show(f"start, for each 1,000,000 {name}", 1000 * costs[name], "messages",
             1000 * costs["messages"], "ms", less=True)


def screens() -> None:
    for (name, large), (_, small) in zip(screen_times(10), list(screen_times(1))):
        show(f"{name}, in a large store", large, "a tenth", small, "ms", less=True)


def suite() -> None:
    for with_waits in (False, True):
        show(f"SDK test suite, {'with' if with_waits else 'without'} waiting tests",
             suite_seconds("lazuli", with_waits), "Azurite", suite_seconds("azurite", with_waits),
             "s", less=True)


def compare_depths(deep: Running, empty: Running) -> None:
    def compare(state: str) -> None:
        ours, theirs = medians(lambda: (load(deep, "cycle").rate, load(empty, "cycle").rate))
        show(f"put-get-delete, 1,000,000 {state}", ours, "empty", theirs, "/s")

    def get_ms(server: Running) -> float:
        return seconds(lambda: call(server.queue_port, "GET", "/jobs/messages")) * 1000

    compare("deep")
    for _ in range(990_000 // 32):
        call(deep.queue_port, "GET", "/jobs/messages?numofmessages=32&visibilitytimeout=3600")
    compare("deep, 99% hidden")
    subprocess.check_output(
        [LAZULI, "clock", "advance", "8d", "--url", f"http://127.0.0.1:{deep.queue_port}"])
    show("first get after 1,000,000 expire", get_ms(deep), "empty", get_ms(empty), "ms", less=True)
    compare("expired")


def depth() -> None:
    with tempfile.TemporaryDirectory() as folder:
        seed_deep_store(folder)
        with running("lazuli", folder) as deep, running("lazuli") as empty:
            prepare(empty)
            show("start with 1,000,000 messages", deep.seconds_to_answer * 1000, "empty",
                 empty.seconds_to_answer * 1000, "ms", less=True)
            compare_depths(deep, empty)
    for name in ("listing_page", "tag_query"):
        few, many = (run["real_time"] for run in microbenchmarks(name))
        show(f"{name.replace('_', ' ')} among 1,000,000 blobs", many, "10,000", few, "us",
             less=True)


def bulk() -> None:
    with tempfile.TemporaryDirectory() as folder:
        seed_deep_store(folder, "deep", blobs=200_000)
        with running("lazuli", folder) as server:
            (_, idle), *busy = stalls(server)
    for work, longest in busy:
        show(f"longest poll during {work}", longest, "idle", idle, "ms", less=True)
    for name in ("appends_with_metadata_and_snapshots", "random_page_writes"):
        few, many = (run["real_time"] for run in microbenchmarks(name))
        show(f"10x {name.replace('_', ' ')}", many, "10 x 1x", 10 * few, "ms", less=True)


def transfers(server: Running) -> dict[str, float]:
    data = memoryview(os.urandom(1 << 20) * 1024)
    blocks = {f"{number:04}": data[number << 23:(number + 1) << 23] for number in range(128)}

    def upload_blocks() -> None:
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda name: call(server.blob_port, "PUT", "/files/blocks?comp=block"
                                            f"&blockid={name}", blocks[name]), blocks))
        listing = "".join(f"<Latest>{name}</Latest>" for name in blocks)
        call(server.blob_port, "PUT", "/files/blocks?comp=blocklist",
             f"<BlockList>{listing}</BlockList>".encode())

    def speed(work: Callable[[], object]) -> float:
        return len(data) / 1e6 / seconds(work)

    prepare(server)
    return {"up, whole": speed(lambda: call(server.blob_port, "PUT", "/files/whole", data)),
            "down, whole": speed(lambda: call(server.blob_port, "GET", "/files/whole")),
            "up, in 8 MiB blocks": speed(upload_blocks),
            "down, in 8 MiB blocks": speed(lambda: call(server.blob_port, "GET", "/files/blocks")),
            "peak memory": server.memory_mib("VmHWM")}


def large() -> None:
    with running("azurite") as azurite:
        theirs = transfers(azurite)
    with running("lazuli") as lazuli:
        for work, ours in transfers(lazuli).items():
            is_memory = work == "peak memory"
            show(f"1 GiB blob, {work}", ours, "Azurite", theirs[work],
                 "MiB" if is_memory else "MB/s", less=is_memory)
        data = bytes(1 << 30)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            def poll_ms() -> float:
                time.sleep(0.002)
                return seconds(lambda: call(lazuli.queue_port, "GET", "/empty/messages")) * 1000

            idle = [poll_ms() for _ in range(300)]
            upload = pool.submit(call, lazuli.blob_port, "PUT", "/files/whole", data)
            busy = list(iter(lambda: None if upload.done() else poll_ms(), None))
        show("p99 of a poll during an upload", statistics.quantiles(busy, n=100)[98], "idle",
             statistics.quantiles(idle, n=100)[98], "ms", less=True)


def start() -> None:
    def measure(name: str) -> tuple[float, float]:
        with running(name) as server:
            return server.seconds_to_answer * 1000, server.memory_mib()

    ours, theirs = medians(lambda: measure("lazuli"), 9), medians(lambda: measure("azurite"))
    show("start to first answer", ours[0], "Azurite", theirs[0], "ms", less=True)
    show("idle memory", ours[1], "Azurite", theirs[1], "MiB", less=True)


def simulator() -> None:
    def ours(latency: str) -> float:
        started = time.perf_counter()
        output = subprocess.check_output(
            [LAZULI, "compare", "--strategy", "fixed:1s", "--workers", "4", "--arrivals",
             "poisson:2/min", "--duration", "30d", "--latency", latency, "--threads", "1",
             "--json"], stderr=subprocess.DEVNULL)
        transactions = json.loads(output)["results"][0]["transactions"]
        return float(transactions) / (time.perf_counter() - started)

    model = [str(PEERS / "bin/python"), str(HERE / "simpy_model.py")]
    theirs = statistics.median(float(subprocess.check_output(model)) for _ in range(3))
    for latency in ("0", "10ms"):
        show(f"simulated transactions, latency {latency}",
             statistics.median(ours(latency) for _ in range(3)), "SimPy", theirs, "/s")


def commands() -> None:
    time_commands(show)


def chaos() -> None:
    """With BASELINE, the path of another build of Lazuli, it is measured too."""
    worker = ["/usr/bin/python3", str(HERE / "chaos_worker.py")]

    def schedule_ms(program: str, sleep: float, work: float) -> float:
        with tempfile.NamedTemporaryFile("w", suffix=".toml") as scenario:
            print('[[given]]\nqueue = "neworder"\nmessages = ["order-1"]\n'
                  '[expect]\nreach = ["finished"]', file=scenario, flush=True)
            started = time.perf_counter()
            output = subprocess.check_output(
                [program, "chaos", scenario.name, "--json", "--", *worker, str(sleep), str(work)],
                stderr=subprocess.DEVNULL)
        return 1000 * (time.perf_counter() - started) / int(json.loads(output)["schedules"])

    brisk = schedule_ms(str(LAZULI), 0.05, 0)
    show("a schedule, with 60 s polls and 10 s of work", schedule_ms(str(LAZULI), 60, 10),
         "brisk", brisk, "ms", less=True)
    one_start = [worker[0], "-c", "import azure.storage.queue"]
    show("a schedule of a brisk Python worker", brisk, "its start",
         1000 * statistics.median(seconds(lambda: subprocess.check_call(one_start))
                                  for _ in range(5)), "ms", less=True)
    if baseline := os.environ.get("BASELINE"):
        show("a schedule of a brisk Python worker", brisk, "BASELINE",
             schedule_ms(baseline, 0.05, 0), "ms", less=True)


def main() -> None:
    sections = {section.__name__: section
                for section in (suite, requests, tables, accounts, limit, sizes, memory, depth,
                                restarts, bulk, large, start, screens, simulator, commands, chaos)}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"unknown section {unknown.pop()}; the choices are {', '.join(sections)}")
    print(f"{'work':<46}{'Lazuli':>13}{'against':>18}{'':>12}{'better by':>10}")
    for name in sys.argv[1:] or sections:
        sections[name]()


if __name__ == "__main__":
    main()
