"""Four pollers at 1 s on a bare deque, with Poisson arrivals. Prints transactions a second."""

import collections
import random
import time
from collections.abc import Generator

import simpy

Process = Generator[simpy.Event, None, None]
queue: collections.deque[float] = collections.deque()
transactions = 0


def produce(world: simpy.Environment) -> Process:
    global transactions
    while True:
        yield world.timeout(random.expovariate(2 / 60))
        queue.append(world.now)
        transactions += 1


def poll(world: simpy.Environment) -> Process:
    global transactions
    while True:
        transactions += 1
        if queue:
            queue.popleft()
            transactions += 1
        else:
            yield world.timeout(1)


def main() -> None:
    world = simpy.Environment()
    for process in (produce, poll, poll, poll, poll):
        world.process(process(world))
    started = time.perf_counter()
    world.run(until=4 * 86400)
    print(transactions / (time.perf_counter() - started))


if __name__ == "__main__":
    main()
