import numpy as np
import pytest
from execution import Executor


@pytest.fixture(scope="session")
def execute(build):
    executor = Executor(build / "tests" / "exec" / "driver")
    yield executor
    executor.close()


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture
def normal(rng):
    """normal(2, 3) is a seeded FLOAT_32 array of that shape."""
    return lambda *shape: rng.standard_normal(shape, np.float32)


def pytest_collection_modifyitems(items):
    """The tests over every kernel draw on what the others ran, so they come last."""
    items.sort(key=lambda item: item.path.name == "test_every_kernel.py")
