import random
from typing import Any

import kernels
import pytest

NUMBERS = random.Random(1).sample(range(2**31), 8192)
NAMES = ["digest", "sort", "count", "search", "encode", "append", "pad", "root"]


@pytest.mark.parametrize("name", NAMES)
def test_kernel(benchmark: Any, name: str) -> None:
    benchmark(getattr(kernels, name), NUMBERS)
