"""Benchmarks of one call that costs far less than the timer and the fixture's loop do."""

import itertools
import time


class Call:
    def __init__(self, interrupted=0):
        self.left = interrupted

    def __call__(self):
        if self.left:
            self.left -= 1
            time.sleep(0.01)


def test_plain(benchmark):
    benchmark(Call())


def test_interrupted(benchmark):
    benchmark(Call(interrupted=2))


def test_pedantic(benchmark):
    benchmark.pedantic(Call(), rounds=1000)


def idle():
    pass


def test_idle(benchmark):
    benchmark(idle)


def test_idle_rounds(benchmark):
    benchmark.pedantic(idle, rounds=10)


def test_idle_iterations(benchmark):
    benchmark.pedantic(idle, rounds=10, iterations=400)


def test_every_fourth(benchmark):
    turns = itertools.cycle([True, False, False, False])
    benchmark(lambda: next(turns) and object())
