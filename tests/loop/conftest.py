import pytest

from support.coach import Coach


@pytest.fixture
def coach(product):
    return Coach(product)
