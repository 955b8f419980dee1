"""With EARLYLOOK_THOROUGH set, these tests run on both stacks and try many more inputs."""

from functools import cache

import pytest
from argon2 import PasswordHasher, profiles

from earlylook_app.accounts import passwords
from tests import site as sites
from tests.access.world import furnish
from tests.waiting import free_port


@pytest.fixture(scope="package")
def world_on(request, tmp_path_factory):
    @cache
    def world(stack):
        settings = request.getfixturevalue("network").new_site() if stack == "network" else {}
        settings |= {"smtp_host": "127.0.0.1", "smtp_port": free_port(), "smtp_security": "none"}
        settings |= {"smtp_from": "clinic@a.example", "public_url": "https://a.example"}
        settings |= {"requests_per_minute": 10**6}
        folder, steps = tmp_path_factory.mktemp("world") / "site", {"bubbles": 1, "puppy": 1}
        return furnish(sites.make_site(folder, steps, demo=True, **settings))

    with pytest.MonkeyPatch.context() as patch:
        # Hundreds of passwords are hashed here, and their strength is not the subject.
        cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
        patch.setattr(passwords, "_hasher", cheap)
        patch.setattr(sites, "_password_hash", lambda: cheap.hash(sites.PASSWORD))
        yield world
