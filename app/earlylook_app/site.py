"""A site: its database, store and key."""

from dataclasses import dataclass
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session, sessionmaker

from earlylook_app import tables as _every_table  # noqa: F401
from earlylook_app.accounts.founder import make_founder_operator
from earlylook_app.clinics.tables import Installation
from earlylook_app.kit.connection import connect
from earlylook_app.kit.keys import BadSiteKey, Key, load_site_key
from earlylook_app.kit.schema import lock_out_other_starts, migrate
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import Store, open_store
from earlylook_app.kit.vault import Vault


@dataclass(frozen=True)
class Site:
    settings: Settings
    sessions: sessionmaker[Session]
    store: Store
    key: Key
    id: str
    demo: bool

    @classmethod
    def open(cls, settings: Settings, *, create_as_demo: bool = False) -> Self:
        """Open the site, making or upgrading it as needed."""
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        engine = connect(settings)
        migrate(engine)
        sessions = sessionmaker(engine, expire_on_commit=False)
        with sessions.begin() as db:
            if (installation := db.scalar(select(Installation))) is None:
                lock_out_other_starts(db.connection())
                installation = db.scalar(select(Installation))
            key = load_site_key(settings, may_create=installation is None)
            if installation is None:
                installation = Installation(key_fingerprint=key.fingerprint, demo=create_as_demo)
                db.add(installation)
            make_founder_operator(db)
        if installation.key_fingerprint != key.fingerprint:
            raise BadSiteKey("This site key is not the one that this site's data was made with.")
        site_id = installation.id.hex
        if settings.redis_url:
            from earlylook_app.jobs.waking import wake_workers_after_commits

            wake_workers_after_commits(sessions, settings, site_id)
        return cls(settings, sessions, open_store(settings), key, site_id, installation.demo)

    def vault(self, folder: str, wrapped_key: bytes) -> Vault:
        return Vault(self.store, folder, self.key.unwrap(wrapped_key))
