"""Requests that arrive at the same moment, each on a connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.site import begin_recording, ok, put_chunk, start_screening


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: call(), calls))


def test_a_screening_finishes_when_its_last_two_steps_complete_together(clinician):
    for _ in range(4):
        screening = start_screening(clinician)
        takes = [begin_recording(clinician, screening, step) for step in ("bubbles", "puppy")]
        for take in takes:
            ok(put_chunk(clinician, take, 0, b"video"))
        complete = partial(clinician.post, json={"chunks": 1})
        answers = at_once(*(partial(complete, f"{take}/complete") for take in takes))
        assert [answer.status_code for answer in answers] == [200, 200]
        assert ok(clinician.get(f"/api{screening}"))["state"] == "analysing"


def test_one_record_number_goes_to_one_child(clinician):
    child = {"given_name": "Ada", "birth_date": "2025-01-01", "record_number": "7"}
    answers = at_once(*[partial(clinician.post, "/api/participants", json=child)] * 6)
    assert sorted(answer.status_code for answer in answers) == [201, *[409] * 5]
