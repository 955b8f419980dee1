import socket
import ssl
from datetime import timedelta
from ipaddress import IPv4Address
from threading import Thread
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from cryptography import x509
from cryptography.hazmat.primitives import hashes

from earlylook.errors import EarlylookError
from earlylook_app.certificates import addresses, authority
from earlylook_app.certificates.authority import Authority
from earlylook_app.certificates.https import Https
from earlylook_app.kit.clock import now
from earlylook_app.web import server as web_server
from tests.site import (
    PASSWORD,
    add_clinic,
    add_user,
    bearer,
    client_for,
    make_site,
    ok,
    submit,
    wait_until,
)


def shake_hands(site_authority, name):
    """A TLS handshake in memory, by a client that trusts only the site's authority."""
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(site_authority.server_file)
    trusting = ssl.create_default_context(cadata=site_authority.pem)
    trusting.verify_flags |= ssl.VERIFY_X509_STRICT
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = trusting.wrap_bio(down, up, server_hostname=name)
    for side in (client, serving.wrap_bio(up, down, server_side=True)):
        with pytest.raises(ssl.SSLWantReadError):
            side.do_handshake()
    client.do_handshake()


def test_the_authority_cannot_vouch_for_the_internet(site, monkeypatch):
    own = Authority.of(site)
    own.issue([IPv4Address("192.168.1.20")])
    shake_hands(own, "192.168.1.20")
    own.issue([IPv4Address("203.0.113.5")])
    with pytest.raises(ssl.SSLCertVerificationError, match="subtree"):
        shake_hands(own, "203.0.113.5")
    monkeypatch.setattr(authority, "_LOCALHOST", x509.DNSName("bank.example"))
    own.issue([])
    with pytest.raises(ssl.SSLCertVerificationError, match="subtree"):
        shake_hands(own, "bank.example")


def test_certificates_keep_apples_rules_and_keys_are_private(site):
    own = Authority.of(site)
    own.issue([IPv4Address("10.0.0.2")])
    leaf = x509.load_pem_x509_certificate(own.server_file.read_bytes())
    assert leaf.not_valid_after_utc - leaf.not_valid_before_utc <= timedelta(days=825)
    usages = leaf.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert [usage.dotted_string for usage in usages] == ["1.3.6.1.5.5.7.3.1"]
    assert {path.stat().st_mode & 0o777 for path in own.folder.iterdir()} == {0o600}
    assert b"PRIVATE KEY" not in (own.folder / "authority.sealed").read_bytes()
    assert Authority.of(site).fingerprint == own.fingerprint


def test_the_clinics_network_is_preferred_and_expiry_renews(site, monkeypatch):
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wan": "203.0.113.5"}
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in (adapters | {"wlan0": "192.168.1.20"}).items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
    https = Https(Authority.of(site), "0.0.0.0", 8000, 8001)
    assert https.network_address == "https://192.168.1.20:8000"
    assert not https.renew_if_due()
    https.expires_at = now() + timedelta(days=29)
    assert https.renew_if_due()
    with pytest.raises(EarlylookError, match="private network"):
        addresses.addresses_for("203.0.113.5")


@pytest.fixture
def run(monkeypatch):
    """Runs a Server on loopback, in a thread."""
    started = []

    class Stoppable(uvicorn.Server):
        def __init__(self, config):
            super().__init__(config)
            started.append(self)

    monkeypatch.setattr(uvicorn, "Server", Stoppable)

    def start(site, **options):
        server = web_server.Server("127.0.0.1", 0, **options)
        Thread(target=server.run, args=(site, ""), daemon=True).start()
        wait_until(lambda: sum(one.started for one in started) == 1 + len(options), 30)
        return server

    yield start
    for one in started:
        one.should_exit = True


def test_a_new_device_fetches_the_certificate_and_follows_a_new_address(
    tmp_path, run, capsys, monkeypatch
):
    monkeypatch.setattr(web_server, "RENEWAL_CHECK_SECONDS", 0)
    site = make_site(tmp_path / "site", workers=0)
    headers = bearer(site, add_user(site, add_clinic(site), "administrator"))
    server, printed = run(site, https=True), capsys.readouterr().out
    set_up = next(word for word in printed.split() if word.startswith("http://"))
    assert "Download the certificate" in httpx.get(set_up).text
    assert httpx.get(f"{set_up}/sign-in").status_code == 404
    der = httpx.get(f"{set_up}/earlylook.crt").content
    fingerprint = x509.load_der_x509_certificate(der).fingerprint(hashes.SHA256()).hex(" ").upper()
    assert fingerprint in printed and "█" in printed

    trusting = ssl.create_default_context(cadata=der)
    with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
        httpx.get(server.address)
    page = httpx.get(f"{server.address}/admin/devices", verify=trusting, headers=headers)
    assert fingerprint in page.text and "Secure" in page.headers["set-cookie"]

    moved = [IPv4Address("10.1.2.3"), addresses.LOOPBACK]
    monkeypatch.setattr("earlylook_app.certificates.https.addresses_for", lambda host: moved)
    with httpx.Client(base_url=server.address, verify=trusting, headers=headers) as client:
        wait_until(lambda: "10.1.2.3" in ok(client.get("/api/network"))["address"], 10)
    with socket.create_connection(("127.0.0.1", httpx.URL(server.address).port)) as plain:
        trusting.wrap_socket(plain, server_hostname="10.1.2.3").close()


def test_behind_a_proxy_each_client_has_its_own_tries(tmp_path, run, monkeypatch):
    monkeypatch.setattr("earlylook_app.accounts.sign_in.TRIES_PER_ADDRESS", 1)
    server = run(make_site(tmp_path / "site", workers=0))
    with httpx.Client(base_url=server.address) as proxy:
        answers = []
        for client in ("198.51.100.1", "198.51.100.2", "198.51.100.1"):
            proxy.headers["X-Forwarded-For"] = client
            answers.append(submit(proxy, "/sign-in", email="a@b.org", password="no").status_code)
    assert answers == [401, 401, 429]


def test_a_public_address_gives_secure_cookies_and_links(tmp_path):
    site = make_site(tmp_path / "site", public_url="https://screen.example.org")
    user = add_user(site, add_clinic(site), "administrator")
    page = client_for(site).get("http://screen.example.org/sign-in")
    assert "Secure" in page.headers["set-cookie"]
    browser = client_for(site)
    submit(browser, "/sign-in", email=user.email, password=PASSWORD)
    added = submit(browser, "/admin/users", name="Kim", email="kim@example.org", role="clinician")
    assert "https://screen.example.org/welcome/" in added.text
