"""However a screening is broken off, what arrived is used and someone gets to see it."""

import io
from datetime import timedelta
from functools import cache

import av
import pytest
from sqlalchemy import delete, select

from earlylook_app.jobs.scheduler import queue_housekeeping
from earlylook_app.jobs.tables import Job
from earlylook_app.kit.clock import now
from earlylook_app.recordings import abandoned
from earlylook_app.recordings.tables import Recording
from earlylook_app.recordings.takes import TRACK
from tests.clinic import change_row
from tests.races import another_worker, unsaved_job
from tests.site import (
    SAMPLE,
    SHORT_STEPS,
    add_child,
    begin_recording,
    client_for,
    make_link,
    ok,
    put_chunk,
    run_jobs,
    start_screening,
    submit,
    upload,
    use_csrf_header,
)


@cache
def seconds_of_video():
    """Three chunks of a second each, in a format that can be cut anywhere, as a browser's can."""
    out, ends = io.BytesIO(), []
    options = {"movflags": "empty_moov+frag_every_frame", "flush_packets": "1"}
    with av.open(str(SAMPLE)) as source, av.open(out, "w", "mp4", options=options) as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for _, packet in zip(range(90), source.demux(video=0), strict=False):
            packet.stream = stream
            copy.mux(packet)
            ends.append(out.tell())
    whole = out.getvalue()
    return whole[: ends[30]], whole[ends[30] : ends[60]], whole[ends[60] :]


def spans(seconds):
    return [{"step_s": 0, "video_s": 0, "seconds": seconds}]


def cut_off_take(client, screening, seconds):
    recording = begin_recording(client, screening, "bubbles")
    for number in range(seconds):
        ok(put_chunk(client, recording, number, seconds_of_video()[number], spans(number + 1)))
    return recording


def share_measured(site, client, screening):
    run_jobs(site)
    result = ok(client.get(f"/api{screening}/result"))
    return result["summary"]["quality"]["bubbles"]["valid_fraction"]


def test_a_cut_off_take_is_used_at_finishing_and_its_rest_still_gets_in(site, clinician):
    screening = start_screening(clinician)
    recording = cut_off_take(clinician, screening, 2)
    cut_off_take(clinician, screening, 1)

    ok(clinician.post(f"/api{screening}/finish"))
    assert share_measured(site, clinician, screening) == pytest.approx(2 / 3, abs=0.1)

    ok(put_chunk(clinician, recording, 2, seconds_of_video()[2], spans(3)))
    ok(clinician.post(f"{recording}/complete", json={"chunks": 3, "spans": spans(3)}))
    assert share_measured(site, clinician, screening) > 0.9


def test_a_browser_that_returns_just_as_its_take_is_tracked_can_send_the_rest(site, clinician):
    screening = start_screening(clinician)
    recording = cut_off_take(clinician, screening, 1)
    ok(clinician.post(f"/api{screening}/finish"))
    with site.sessions.begin() as db:
        db.execute(delete(Job).where(Job.task != TRACK))

    with another_worker(site, unsaved_job(site)) as start, site.sessions.begin() as db:
        abandoned.reopen(db, db.scalars(select(Recording)).one())
        start()

    ok(put_chunk(clinician, recording, 1, seconds_of_video()[1], spans(2)))


def test_a_night_between_two_movies_is_on_the_report(site, clinician):
    screening, video = start_screening(clinician), b"".join(seconds_of_video())
    first, second = (upload(clinician, screening, s, video, spans=spans(1)) for s in SHORT_STEPS)
    for recording in (first, second):
        change_row(site, Recording, recording, settings={"user_agent": "A phone"})
    run_jobs(site)
    assert "sitting" not in clinician.get(f"/api{screening}/report/chart.txt").text

    change_row(site, Recording, first, created_at=now() - timedelta(hours=14))
    assert "one sitting, 14 hours apart" in clinician.get(f"/api{screening}/report/chart.txt").text


def test_no_take_is_uploading_for_ever(site, clinician):
    screening = start_screening(clinician)
    gone, going = (cut_off_take(clinician, screening, 1) for _ in range(2))
    file, test = (begin_recording(clinician, screening, step) for step in ("puppy", None))
    for recording in (file, test):
        ok(put_chunk(clinician, recording, 0, seconds_of_video()[0]))
    for recording in (gone, file, test):
        change_row(site, Recording, recording, heard_at=now() - timedelta(minutes=31))

    queue_housekeeping(site)
    run_jobs(site)

    states = [ok(clinician.get(recording))["state"] for recording in (gone, going, file, test)]
    assert states == ["tracked", "uploading", "failed", "tracked"]
    assert not list(site.store.names(f"recordings/{test.split('/')[-1]}/chunks"))
    assert ok(clinician.post(f"{file}/complete", json={"chunks": 1}))["state"] == "queued"


@pytest.mark.parametrize("calls", [["finish"], ["steps/bubbles/skip", "steps/puppy/skip"]])
def test_a_family_that_records_nothing_is_done_and_awaits_review(site, clinician, calls):
    screening = start_screening(clinician)
    link, parent = make_link(clinician, screening), client_for(site)
    use_csrf_header(parent, link)
    for call in calls:
        ok(parent.post(f"/api{screening}/{call}"))

    assert f"{link}/player" not in parent.get(link).text
    assert len(ok(clinician.get("/api/worklist"))["review"]["rows"]) == 1


def test_a_false_start_leaves_no_second_screening(clinician):
    child = add_child(clinician)
    for on in ("home", "tablet", "unlocked"):
        submit(clinician, f"/children/{child['id']}/screenings", on=on)

    assert len(ok(clinician.get(f"/api/participants/{child['id']}/screenings"))) == 1
