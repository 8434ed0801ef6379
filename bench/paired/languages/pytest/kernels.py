import collections
import json
import math
import re


def digest(numbers: list[int]) -> object:
    value = 0
    for each in numbers[:2000]:
        value = (value ^ each) * 16777619 % 2**32
    return value


def sort(numbers: list[int]) -> object:
    return [sorted(numbers[i : i + 64])[32] for i in range(200)]


def count(numbers: list[int]) -> object:
    return collections.Counter(each % 32 for each in numbers[:2000])


def search(numbers: list[int]) -> object:
    return sum(1 for each in numbers[:1000] if re.search(r"1\d*7", str(each)))


def encode(numbers: list[int]) -> object:
    return sum(len(json.dumps({"value": [each]})) for each in numbers[:300])


def append(numbers: list[int]) -> object:
    return sum(len("x" * (each % 40) + "tail") for each in numbers[:2000])


def pad(numbers: list[int]) -> object:
    return sum(len(f"{each:>16,}") for each in numbers[:2000])


def root(numbers: list[int]) -> object:
    value = 1.0
    for each in numbers[:5000]:
        value = math.sqrt(value + each)
    return value
