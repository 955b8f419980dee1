import base64
import io

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import text

from earlylook.errors import EarlylookError
from earlylook_app.kit import schema, vault
from earlylook_app.kit.database import Base
from tests.site import make_site


def test_the_migrations_make_the_tables_that_the_code_declares(site):
    with site.sessions() as db:
        assert compare_metadata(MigrationContext.configure(db.connection()), Base.metadata) == []


def test_the_newest_migration_by_file_name_is_alembics_head():
    assert ScriptDirectory.from_config(schema.migration_config()).get_heads() == [schema.head()]


@pytest.mark.parametrize("stack", ["laptop"], indirect=True)
def test_only_the_owner_can_read_the_key_and_database(site):
    for name in ("site.key", "earlylook.sqlite"):
        assert (site.settings.data / name).stat().st_mode & 0o077 == 0


def test_a_missing_or_wrong_key_stops_the_start(site, stack):
    folder = site.settings.data
    key = (folder / "site.key").read_text()
    (folder / "site.key").unlink()

    with pytest.raises(EarlylookError, match="key is missing"):
        make_site(folder, **stack)
    with pytest.raises(EarlylookError, match="not the one"):
        make_site(folder, site_key=base64.b64encode(bytes(32)).decode(), **stack)
    assert make_site(folder, site_key=key, **stack).id == site.id


def test_data_from_a_newer_version_stops_the_start(site, stack):
    with site.sessions.begin() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(EarlylookError, match="newer"):
        make_site(site.settings.data, **stack)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.floats(0, 1), st.binary(min_size=1, max_size=40)), max_size=6))
def test_a_file_in_encrypted_blocks_equals_one_in_memory(site, monkeypatch, writes):
    monkeypatch.setattr(vault, "BLOCK_BYTES", 16)
    folder = site.vault("test", site.key.new_wrapped_key())
    blocks, plain = vault.BlockWriter(folder, "file"), io.BytesIO()
    for share, content in writes:
        for file in (blocks, plain):
            file.seek(round(share * file.seek(0, io.SEEK_END)))
            file.write(content)
    blocks.save()

    assert vault.read_blocks(folder, "file", blocks.size).read() == plain.getvalue()
