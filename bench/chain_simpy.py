"""The chain workload on SimPy: chain_simpy.py SERVICES DATASETS SEED prints the period."""

import random
import sys
from collections.abc import Generator

import simpy

Process = Generator[simpy.Event, None, None]


class Link:
    """A synchronous transfer of length 1: it begins when both ends are there."""

    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self.waiting: simpy.Event | None = None

    def meet(self) -> simpy.Event:
        """Gives the event that ends the transfer, for whichever end calls."""
        if self.waiting is None:
            self.waiting = self.env.event()
            return self.waiting
        first, self.waiting = self.waiting, None
        transfer = self.env.timeout(1)
        transfer.callbacks.extend(first.callbacks)  # wakes both ends with one event
        return transfer


def service(env: simpy.Environment, cost: float, before: Link | None, after: Link | None,
            datasets: int, deliveries: list[float]) -> Process:
    """An end without a link faces the outside, which is always ready."""
    for _ in range(datasets):
        yield before.meet() if before else env.timeout(1)
        yield env.timeout(cost * random.uniform(0.9, 1.1))
        yield after.meet() if after else env.timeout(1)
        if not after:
            deliveries.append(env.now)


def period(services: int, datasets: int, seed: int) -> float:
    random.seed(seed)
    env = simpy.Environment()
    links = [None, *(Link(env) for _ in range(services - 1)), None]
    deliveries: list[float] = []
    for i in range(services):
        env.process(service(env, 4 + i % 3, links[i], links[i + 1], datasets, deliveries))
    env.run()
    half = datasets // 2
    return (deliveries[datasets - 1] - deliveries[half]) / (datasets - 1 - half)


if __name__ == "__main__":
    print(period(*map(int, sys.argv[1:])))
