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
