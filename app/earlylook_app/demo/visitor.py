"""The demo's one account."""

import secrets

from sqlalchemy import select

from earlylook_app.accounts.passwords import hash_password
from earlylook_app.accounts.tables import Role, User
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.files import write_private
from earlylook_app.site import Site

EMAIL = "demo@example.org"


def visitor_password(site: Site) -> str:
    """Random, since visitors record their own faces, and kept so that each start can print it."""
    path = site.settings.data / "demo-password"
    if not path.exists():
        write_private(path, "-".join(secrets.token_hex(2) for _ in range(4)).encode())
    password = path.read_text()
    with site.sessions.begin() as db:
        user = db.scalar(select(User).where(User.email == EMAIL))
        if user is None:
            clinic = Clinic(name="Demo clinic")
            user = User(clinic=clinic, email=EMAIL, name="Demo visitor", role=Role.administrator)
            user.operator = True
            db.add(user)
        user.password_hash = hash_password(password)
    return password
