import pytest

from support.strategies import Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
