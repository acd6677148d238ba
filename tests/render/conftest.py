import pytest

from support.cards import Gallery


@pytest.fixture(scope="session")
def gallery(tmp_path_factory):
    return Gallery(tmp_path_factory.mktemp("gallery"))
