"""Too many requests are refused, over all web processes. A real rush is not."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from bench.faults.client import Insistent
from earlylook_app.accounts.sign_in import TRIES_PER_ACCOUNT
from tests.site import (
    PASSWORD,
    add_user,
    begin_recording,
    make_link,
    ok,
    put_chunk,
    start_screening,
    submit,
    use_csrf_header,
)

SECOND_OF_VIDEO = bytes(625_000)


def _together(count, act):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(act, range(count)))


def _from(rig, number, **options):
    """Each sender has an address of its own, as the proxy would report it."""
    return rig.client(headers={"X-Forwarded-For": f"127.0.1.{number}"}, **options)


def _family(rig, **options):
    screening, browser = start_screening(rig.api), _from(rig, 1, **options)
    use_csrf_header(browser, f"{make_link(rig.api, screening)}/player")
    return browser, begin_recording(browser, screening, "bubbles")


def _flood(rig, browser, path):
    """How many requests were let in during the minute in which the refusals began."""
    limit, refusals, deadline = rig.site.settings.requests_per_minute, [], time.time() + 300

    def ask(_):
        minutes = []
        while len(refusals) < 10 * len(rig.webs) and time.time() < deadline:
            response, minute = browser.get(path), time.time() // 60
            (refusals if response.status_code == 429 else minutes).append(minute)
            assert response.status_code != 429 or 0 < int(response.headers["Retry-After"]) <= 60
        return minutes

    let_in = Counter(minute for minutes in _together(4, ask) for minute in minutes)
    assert refusals, "Never refused."
    most = max(let_in.values())
    assert 0.9 * limit < most < 1.1 * limit, let_in
    return f"{most} of a limit of {limit}"


def _guesses(rig, count):
    user = add_user(rig.site, rig.clinic)

    def guess(number):
        sent = submit(_from(rig, 10 + number), "/sign-in", email=user.email, password="wrong")
        return sent.status_code

    answers = Counter(_together(count, guess))
    assert set(answers) == {401, 429} and answers[401] <= TRIES_PER_ACCOUNT, answers
    return answers[401]


def _clinic_morning(rig, count):
    users = [add_user(rig.site, rig.clinic) for _ in range(count)]

    def visit(number):
        sent = submit(_from(rig, 1), "/sign-in", email=users[number].email, password=PASSWORD)
        assert sent.status_code == 303, sent.text
        browser, recording = _family(rig)
        for chunk in range(5):
            ok(put_chunk(browser, recording, chunk, SECOND_OF_VIDEO))

    return len(_together(count, visit))


def _largest_chunks(rig, count):
    content, (browser, recording) = bytes(16 * 2**20), _family(rig)
    answers = _together(count, lambda number: put_chunk(browser, recording, number, content))
    assert {204} <= {answer.status_code for answer in answers} <= {204, 503}
    return dict(Counter(answer.status_code for answer in answers))


def run(rig, quick):
    found = {
        "requests let in from one link": _flood(rig, *_family(rig)),
        "passwords checked, of many guessed at once": _guesses(rig, 8 if quick else 40),
    }
    if quick:
        return found
    found["requests let in for unknown links"] = _flood(rig, _from(rig, 2), "/link/unknown")
    found["sign-ins and screenings at once from one address"] = _clinic_morning(rig, 50)
    found["answers to 50 chunks of 16 MB at once"] = _largest_chunks(rig, 50)
    phone, recording = _family(rig, kind=Insistent)
    for number in range(288):
        ok(put_chunk(phone, recording, number, SECOND_OF_VIDEO))
    assert not phone.obstacles
    return found | {"a phone catching up on 180 MB": "never refused"}
