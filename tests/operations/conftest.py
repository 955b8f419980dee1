import pytest

from earlylook_app.backups.move import move
from earlylook_app.kit.settings import Settings
from earlylook_app.site import Site
from tests.operations.sites import unpack
from tests.stack import STACKS


@pytest.fixture
def first(tmp_path):
    """The kept site of the first schema: `folder`, `backup`, `key_file` and its known answers."""
    return unpack(tmp_path / "first")


@pytest.fixture
def site(first, stack):
    """That site, with something in every table of the first schema, on each stack."""
    settings = Settings(data=first.folder, **stack)
    if stack:
        move(settings)
    return Site.open(settings)


@pytest.fixture
def new_place(tmp_path, request):
    """Makes the settings of an empty place, on a stack that is named or like a site's."""

    def make(stack, name="restored"):
        if isinstance(stack, Site):
            stack = STACKS[bool(stack.settings.database_url)]
        if stack == "laptop":
            return Settings(data=tmp_path / "new" / name)
        network = request.getfixturevalue("network")
        settings = network.new_site(migrated=False)
        request.addfinalizer(lambda: network.drop(settings))
        return Settings(data=tmp_path / "new" / name, **settings)

    return make
