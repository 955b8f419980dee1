import re
import shutil
import subprocess
import sys
from ipaddress import ip_address
from pathlib import Path

from tests.needs import unavailable

# With processes of its own too, so that nothing outlives the test.
NAMESPACE = [
    "unshare",
    "--map-root-user",
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
]
ADDRESS = r'sin6?_port=htons\((\d+)\).*?"([^"]+)"'


def outside(calls):
    """Where the traced calls went, but for loopback. Asking a name server is reaching out too."""
    text = calls.read_text()
    found = {(host, int(port)) for port, host in re.findall(ADDRESS, text)}
    far = {(host, port) for host, port in found if port == 53 or not ip_address(host).is_loopback}
    return far | set(re.findall(r'sun_path="([^"]*resolve[^"]*)"', text))


def test_a_whole_screening_needs_no_network_and_tries_to_reach_none(tmp_path):
    if not all(map(shutil.which, ("unshare", "strace", "ip", "chromium"))):
        unavailable("Install util-linux, strace, iproute2 and chromium.")
    if subprocess.run([*NAMESPACE, "strace", "true"], capture_output=True, check=False).returncode:
        unavailable("Allow namespaces and ptrace, which containers and AppArmor often forbid.")

    command = [*NAMESPACE, sys.executable, "-m", "tests.access.offline", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, timeout=400)

    assert outside(tmp_path / "attempt.calls") == {("192.0.2.1", 443), ("127.0.0.1", 53)}
    assert "sendto(" in (tmp_path / "site.calls").read_text()
    assert outside(tmp_path / "site.calls") == set()
    fetched = (tmp_path / "fetched").read_text().splitlines()
    assert any("/chunks/" in url for url in fetched)
    assert [url for url in fetched if not url.startswith(("/", "blob:/", "data:"))] == []
