import pytest

from tests.site import add_clinic, add_user, client_for, make_site


@pytest.fixture
def site(tmp_path, stack):
    return make_site(tmp_path / "site", **stack)


@pytest.fixture
def clinic(site):
    return add_clinic(site)


@pytest.fixture
def clinician(site, clinic):
    return client_for(site, add_user(site, clinic))


@pytest.fixture
def administrator(site, clinic):
    return client_for(site, add_user(site, clinic, "administrator", "Sam Admin"))


@pytest.fixture
def researcher(site, clinic):
    return client_for(site, add_user(site, clinic, "researcher", "Dr. Chen"))


@pytest.fixture
def stranger(site):
    return client_for(site)
