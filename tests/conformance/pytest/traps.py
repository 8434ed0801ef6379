"""Benchmarks of one call that takes far less time than reading the CPU clock does."""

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
