"""A whole screening. test_offline.py runs this in a network namespace that has loopback only.

The site runs under strace, workers and all. The browser is not earlylook's, and calls home of its
own accord, so what counts there is what the pages ask it to fetch.
"""

import socket
import subprocess
import sys
from pathlib import Path

import httpx

from tests.browser.chromium import camera_file, chromium, open_page, press, sign_in
from tests.clinic import pdf_pages, sign
from tests.site import (
    PASSWORD,
    SAMPLE,
    LiveServer,
    add_child,
    add_clinic,
    add_user,
    bearer,
    make_site,
    ok,
    wait_until,
)

CALLS = "connect,sendto,sendmsg,sendmmsg"
ATTEMPT = """
import contextlib, socket
with contextlib.suppress(OSError):
    socket.socket().connect(("192.0.2.1", 443))
with contextlib.suppress(OSError):
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"", ("127.0.0.1", 53))
"""
"""An address that is reserved for examples, and a question to a local name server."""


def traced(log, command):
    return ["strace", "-f", "--seccomp-bpf", "-qq", "-s0", "-e", CALLS, "-o", str(log), *command]


def screen_a_child(folder):
    site = make_site(folder / "site")
    user, server = add_user(site, add_clinic(site)), LiveServer(site.settings.data)
    server._command = traced(folder / "site.calls", server._command)
    server.start()  # It ends with the namespace.
    api = httpx.Client(base_url=server.url, headers=bearer(site, user), timeout=60)
    child, fetched = add_child(api), []
    camera = camera_file(SAMPLE, folder / "face.y4m", frames=150, width=640, height=360)
    with chromium(camera) as browser, open_page(browser, server.url) as page:
        page.context.on("request", lambda request: fetched.append(request.url))
        sign_in(page, user)
        page.goto(f"/children/{child['id']}")
        for tap in ("Start a screening", "I agree to the recording", "Start"):
            press(page, tap)
        page.get_by_text("Please give the tablet back").first.wait_for()
        page.goto("/children")
        page.get_by_label("password").fill(PASSWORD)
        press(page, "Unlock")
        curves = page.locator(".figures img").first
        curves.scroll_into_view_if_needed()
        wait_until(lambda: curves.evaluate("image => image.naturalWidth"))
        screening = httpx.URL(page.url).path
    quality = ok(api.get(f"/api{screening}/result"))["summary"]["quality"]
    assert [step["capture"]["eye_distance_px"] > 50 for step in quality.values()] == [True, True]
    ok(sign(api, screening))
    assert "Ada Okafor" in pdf_pages(api.get(f"/api{screening}/report/chart.pdf").content)[0]
    (folder / "fetched").write_text("\n".join(url.replace(server.url, "") for url in fetched))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "This needs a namespace."
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(traced(folder / "attempt.calls", [sys.executable, "-c", ATTEMPT]), check=True)
    screen_a_child(folder)
