import pytest

import coclpy


@pytest.fixture
def python_device(selected_device):
    """Makes the device of this test the Python API's default."""
    coclpy.set_device(None)
