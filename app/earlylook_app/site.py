"""A site: one data folder, with its database, store and key."""

from dataclasses import dataclass
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session, sessionmaker

from earlylook_app import tables as _every_table  # noqa: F401
from earlylook_app.accounts.founder import make_founder_operator
from earlylook_app.clinics.tables import Installation
from earlylook_app.kit.database import connect
from earlylook_app.kit.keys import BadSiteKey, Key, load_site_key
from earlylook_app.kit.schema import migrate
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import Store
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
        """Open the folder, making or upgrading it as needed."""
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = settings.data / "earlylook.sqlite"
        if not database.exists():
            database.touch(mode=0o600)
        engine = connect(database)
        migrate(engine)
        sessions = sessionmaker(engine, expire_on_commit=False)
        with sessions.begin() as db:
            installation = db.scalar(select(Installation))
            key = load_site_key(settings, may_create=installation is None)
            if installation is None:
                installation = Installation(key_fingerprint=key.fingerprint, demo=create_as_demo)
                db.add(installation)
            make_founder_operator(db)
        if installation.key_fingerprint != key.fingerprint:
            raise BadSiteKey("This site key is not the one that this data folder was made with.")
        store = Store(settings.data / "store")
        return cls(settings, sessions, store, key, installation.id.hex, installation.demo)

    def vault(self, folder: str, wrapped_key: bytes) -> Vault:
        return Vault(self.store, folder, self.key.unwrap(wrapped_key))
