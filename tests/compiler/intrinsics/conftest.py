import pytest

from coclpy.native.devices import choose_device


@pytest.fixture(scope="session")
def opencl_device():
    return choose_device().handle
