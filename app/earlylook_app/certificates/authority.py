"""The site's own certificate authority, which devices install once.

Its name constraints let it vouch only for private addresses and `localhost`, never for a site
on the internet. Server certificates follow Apple's rules (support.apple.com/103769): SHA-2,
names in the SAN, the serverAuth usage, and a life of under 825 days.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path
from typing import Self

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from earlylook_app.certificates.addresses import PRIVATE
from earlylook_app.kit.clock import now
from earlylook_app.kit.files import write_private
from earlylook_app.site import Site

AUTHORITY_LIFE = timedelta(days=20 * 365)
SERVER_LIFE = timedelta(days=365)
_LOCALHOST = x509.DNSName("localhost")


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])


def _key_pem(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.private_bytes(
        Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _draft(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, life: timedelta, *, authority: bool
) -> x509.CertificateBuilder:
    usage = x509.KeyUsage(
        digital_signature=not authority,
        key_cert_sign=authority,
        crl_sign=authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now() - timedelta(days=1))  # A tablet's clock may be behind.
        .not_valid_after(now() + life)
        .add_extension(x509.BasicConstraints(authority, 0 if authority else None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _new_authority(name: x509.Name) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    allowed = [_LOCALHOST, *(x509.IPAddress(block) for block in PRIVATE)]
    certificate = (
        _draft(name, key, AUTHORITY_LIFE, authority=True)
        .issuer_name(name)
        .add_extension(x509.NameConstraints(allowed, None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + _key_pem(key)


@dataclass(frozen=True)
class Authority:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey
    folder: Path

    @classmethod
    def of(cls, site: Site) -> Self:
        """Made at first use. Sealed with the site key, so a copy of the data cannot sign."""
        folder = site.settings.data / "https"
        folder.mkdir(mode=0o700, exist_ok=True)
        path = folder / "authority.sealed"
        if not path.exists():
            made = _new_authority(_name(f"earlylook site {site.id[:8]}"))
            write_private(path, site.key.seal(path.name, made))
        pem = site.key.open(path.name, path.read_bytes())
        key = serialization.load_pem_private_key(pem, None)
        assert isinstance(key, ec.EllipticCurvePrivateKey)
        return cls(x509.load_pem_x509_certificate(pem), key, folder)

    @property
    def server_file(self) -> Path:
        return self.folder / "server.pem"

    @property
    def pem(self) -> str:
        return self.certificate.public_bytes(Encoding.PEM).decode()

    @property
    def fingerprint(self) -> str:
        return self.certificate.fingerprint(hashes.SHA256()).hex(" ").upper()

    def issue(self, addresses: Sequence[IPv4Address]) -> datetime:
        """Writes a new key and certificate to `server_file`, and returns when they expire."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = [_LOCALHOST, *(x509.IPAddress(address) for address in addresses)]
        issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key())
        certificate = (
            _draft(_name("earlylook server"), key, SERVER_LIFE, authority=False)
            .issuer_name(self.certificate.subject)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(issuer, critical=False)
            .sign(self.key, hashes.SHA256())
        )
        write_private(self.server_file, certificate.public_bytes(Encoding.PEM) + _key_pem(key))
        return certificate.not_valid_after_utc
