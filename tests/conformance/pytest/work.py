import time

KEPT = [time]


def work(x, size):
    for _ in range(1000 * size // 10):
        x ^= 1
    # Planted code goes here.
    return x
