import pytest

from coclpy.devices import choose_device


@pytest.fixture(scope="session")
def opencl_device():
    return choose_device().handle
