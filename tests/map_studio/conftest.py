import pytest

from tests.map_studio.desk import Desk


@pytest.fixture
def desk():
    made = Desk()
    yield made
    made.map.close()
