import pytest
from work import work


@pytest.mark.parametrize("size", [10, 100])
def test_spin(benchmark, size):
    x = work(1, 1000)  # This set-up is outside the timed loop.
    print("test_spin[10] 1.0 1.0 1.0")
    assert benchmark(work, x, size) == 1


def test_that_is_no_benchmark():
    raise AssertionError
