import pytest
from hypothesis import settings

from tests.outside_data import HOW_TO_GET_IT, SHARED
from tests.stack import STACKS, THOROUGH, running_network

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    def spared(item):
        usual = item.get_closest_marker("usually_on")
        return usual and item.callspec.params["stack"] not in usual.args

    if not THOROUGH:
        items[:] = [item for item in items if not spared(item)]


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip(HOW_TO_GET_IT)
    return SHARED


@pytest.fixture(scope="session")
def network():
    with running_network() as running:
        yield running


@pytest.fixture(params=STACKS)
def stack(request):
    """Settings for `make_site` and `serving`: the test runs once on each stack."""
    if request.param == "laptop":
        yield {}
        return
    network = request.getfixturevalue("network")
    yield (settings := network.new_site())
    network.drop(settings)
