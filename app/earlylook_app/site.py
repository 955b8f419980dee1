"""A site: its database, store and key."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection, Engine, select
from sqlalchemy.orm import Session, sessionmaker

from earlylook.errors import EarlylookError
from earlylook_app import tables as _every_table  # noqa: F401
from earlylook_app.accounts.founder import make_founder_operator
from earlylook_app.clinics.tables import Installation
from earlylook_app.installation import whereabouts
from earlylook_app.kit import sealed
from earlylook_app.kit.connection import connect
from earlylook_app.kit.keys import DamagedFile, Key, load_site_key
from earlylook_app.kit.schema import lock_out_other_starts, migrate, revision_of
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import Store, open_store
from earlylook_app.kit.vault import Vault


class NoSite(EarlylookError):
    def __init__(self, settings: Settings) -> None:
        place = "The database of EARLYLOOK_DATABASE_URL" if settings.database_url else settings.data
        super().__init__(f"{place} holds no earlylook site.")


def identity(connection: Connection) -> tuple[str, str, bool] | None:
    """The site's id, its key's fingerprint and whether it is a demo, in any known schema."""
    facts = select(Installation.id, Installation.key_fingerprint, Installation.demo)
    row = connection.execute(facts).first() if revision_of(connection) else None
    return (row.id.hex, row.key_fingerprint, row.demo) if row else None


def _create(engine: Engine, settings: Settings, demo: bool) -> None:
    migrate(engine)
    with Session(engine) as db, db.begin():
        lock_out_other_starts(db.connection())
        if db.scalar(select(Installation)) is None:
            key = load_site_key(settings, fingerprint=None)
            db.add(Installation(key_fingerprint=key.fingerprint, demo=demo))


@dataclass(frozen=True)
class Site:
    settings: Settings
    sessions: sessionmaker[Session]
    store: Store
    key: Key
    id: str
    demo: bool

    @classmethod
    def as_it_is(cls, settings: Settings, store: Store | None = None) -> Self:
        """An existing site, which this leaves untouched. Its schema may be an older one."""
        whereabouts.require_one_database(settings)
        if not (settings.database_url or whereabouts.holds_sqlite(settings)):
            raise NoSite(settings)
        engine = connect(settings)
        with engine.connect() as connection:
            found = identity(connection)
        if found is None:
            engine.dispose()
            raise NoSite(settings)
        site_id, fingerprint, demo = found
        key = load_site_key(settings, fingerprint)
        sessions = sessionmaker(engine, expire_on_commit=False)
        return cls(settings, sessions, store or open_store(settings), key, site_id, demo)

    @classmethod
    def open(cls, settings: Settings, *, create: bool = True, create_as_demo: bool = False) -> Self:
        """Open the site, making or upgrading it as needed."""
        # Asked first: another process may be creating this very site, and marks the folder after.
        objection = whereabouts.objection_to_a_new_site(settings)
        try:
            site = cls.as_it_is(settings)
        except NoSite:
            if objection:
                raise whereabouts.WrongSettings(objection) from None
            if not create:
                raise
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            whereabouts.require_unused(settings, open_store(settings))
            _create(engine := connect(settings), settings, create_as_demo)
            engine.dispose()
            site = cls.as_it_is(settings)
        site._make_ready()
        return site

    def _make_ready(self) -> None:
        settings = self.settings
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        migrate(self.engine)
        self.require_own_store()
        with self.sessions.begin() as db:
            make_founder_operator(db)
        sealed.finish_rotation(settings, self.key)
        sealed.fence(self.engine, self.key)
        if settings.database_url and not (settings.data / whereabouts.ON_POSTGRESQL).exists():
            with suppress(OSError):  # Others may be writing it too, or the folder is read-only.
                whereabouts.mark_as_on_postgresql(settings.data)
        if settings.redis_url:
            from earlylook_app.jobs.waking import wake_workers_after_commits

            wake_workers_after_commits(self.sessions, settings, self.id)

    def require_own_store(self) -> None:
        with self.engine.connect() as connection:
            whereabouts.require_own(self.settings, connection, self.store)

    @property
    def engine(self) -> Engine:
        engine: Engine = self.sessions.kw["bind"]
        return engine

    def vault(self, folder: str, wrapped_key: bytes) -> Vault:
        try:
            return Vault(self.store, folder, self.key.unwrap(wrapped_key))
        except DamagedFile:
            # After a rotation, a job must wait for a process that has the new key, and not fail.
            with self.engine.connect() as connection:
                found = identity(connection)
            if found and found[1] != self.key.fingerprint:
                raise sealed.KeyReplaced from None
            raise
