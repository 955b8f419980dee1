"""Questions, retakes and the microphone, played from made-up protocols."""

import io
import wave
from uuid import UUID

import av
import numpy as np
import pytest
from playwright.sync_api import expect
from sqlalchemy import select
from sqlalchemy.orm import undefer

from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from tests import made_up
from tests.browser.chromium import PHONE, assert_accessible, chromium, open_page, press
from tests.site import make_link, wait_until

# Blanks picture and sound at one instant, a second into the first movie.
CLAPPERBOARD = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices), tracks = [];
navigator.mediaDevices.getUserMedia = async (wanted) => {
  const stream = await open(wanted);
  tracks.push(...stream.getTracks());
  return stream;
};
const enable = (on) => tracks.forEach((track) => (track.enabled = on));
const clap = () => setTimeout(() => (enable(false), setTimeout(enable, 900, true)), 500);
document.addEventListener("playing", ({target}) => target.dataset.part === "movie" && !window.clapped && (window.clapped = clap()), true);
"""  # noqa: E501
KEEP_PRESSING_2 = """
setInterval(() => document.dispatchEvent(new KeyboardEvent("keydown", {key: "2"})), 100)
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Chromium's own test picture, which has no face, and a steady tone."""
    path = tmp_path_factory.mktemp("microphone") / "tone.wav"
    with wave.open(str(path), "wb") as out:
        out.setparams((1, 2, 48_000, 0, "NONE", ""))
        out.writeframes((8000 * np.sin(np.arange(480_000) * np.pi / 100)).astype("<i2").tobytes())
    with chromium(None, f"--use-file-for-fake-audio-capture={path}") as browser:
        yield browser


def takes(live, screening, count):
    own = select(Recording).filter_by(screening_id=UUID(screening[-36:]), reached_end=True)
    own = own.where(Recording.step.is_not(None)).order_by(Recording.created_at)

    def arrived():
        with live.site.sessions() as db:
            found = db.scalars(own.options(undefer("*"))).all()
        return len(found) >= count and found

    return wait_until(arrived)


def video_of(live, take):
    with live.site.sessions() as db:
        return av.open(io.BytesIO(RecordingFiles(live.site, take).video(db).read()))


def test_questions_unlock_and_their_answers_outlive_a_reload(live, browser):
    screening = made_up.start_made_up(live.site, live.api, made_up.QUESTIONS, care=True)
    with open_page(browser, live.server.url, **PHONE) as page:
        page.goto(make_link(live.api, screening) + "/player")
        press(page, "Start")
        expect(page.get_by_text("Two questions follow.")).to_be_visible()
        page.route("**/complete", lambda route: route.abort())
        press(page, "I am ready")
        seven = page.get_by_role("button", name="7", exact=True)
        seven.tap()
        page.get_by_text("Anger").wait_for()
        assert page.locator(".still svg").is_hidden()
        assert_accessible(page)
        page.get_by_text("Anger").tap()
        seven.wait_for()

        page.reload()
        page.unroute("**/complete")
        press(page, "Start")
        page.evaluate(KEEP_PRESSING_2)
        press(page, "I am ready")
        first, second = takes(live, screening, 2)

    assert (first.answers, second.answers) == ({"rating": 7, "word": 2}, {"rating": 2, "word": 1})
    cross, rating, word = second.screens
    assert [screen["key"] for screen in second.screens] == ["cross", "rating", "word"]
    assert rating["end_s"] - rating["start_s"] >= 1
    assert word["start_s"] >= rating["end_s"]
    assert second.spans[0]["video_s"] == pytest.approx(cross["start_s"], abs=0.1)
    assert sum(span["seconds"] for span in second.spans) == pytest.approx(1.5)


def test_a_failed_take_is_offered_again_at_once(live, page):
    screening = made_up.start_made_up(live.site, live.api, made_up.RETAKE, care=True)
    page.goto(make_link(live.api, screening) + "/player")
    press(page, "Start")
    expect(page.get_by_role("heading", name="Let's do that one again")).to_be_visible()
    expect(page.locator("[data-retake=no_face]")).to_be_visible()
    assert_accessible(page)
    press(page, "Try again")
    press(page, "Go on anyway")
    expect(page.get_by_role("heading", name="Everything has arrived")).to_be_visible()

    _, again = takes(live, screening, 2)
    prompt, countdown, hold = again.screens
    (span,) = again.spans
    assert (span["step_s"], span["seconds"]) == (0, 0.5)
    assert span["video_s"] == pytest.approx(hold["start_s"], abs=0.1)
    assert hold["start_s"] >= countdown["start_s"] + 1 >= prompt["start_s"] + 1.4


def test_raw_sound_is_recorded_in_step_with_the_picture_and_only_where_asked(live, page):
    screening = made_up.start_made_up(live.site, live.api, made_up.TALK)
    page.add_init_script(CLAPPERBOARD)
    page.goto(make_link(live.api, screening) + "/consent")
    page.get_by_label("The microphone may record").check()
    press(page, "I agree to the recording")
    page.goto(page.url.replace("how-to", "player"))
    expect(page.get_by_text("We can hear you well.")).to_be_visible()
    assert_accessible(page)
    press(page, "Yes, headphones")
    press(page, "Start")
    first, second, silent = takes(live, screening, 3)

    assert (first.answers, silent.answers) == ({"headphones": 1}, {})
    heard = first.settings["microphone"]
    assert not (heard["autoGainControl"] or heard["noiseSuppression"] or heard["echoCancellation"])
    assert [len(video_of(live, take).streams.audio) for take in (second, silent)] == [1, 0]
    dark_s = min(
        frame.time
        for frame in video_of(live, first).decode(video=0)
        if frame.to_ndarray(format="gray").max() < 30
    )
    sound = list(video_of(live, first).decode(audio=0))
    loud = np.abs(np.concatenate([frame.to_ndarray()[0] for frame in sound])) > 0.02
    loud_s = sound[0].time + np.flatnonzero(loud) / sound[0].sample_rate
    quiet_s = loud_s[np.diff(loud_s).argmax()]
    assert quiet_s == pytest.approx(dark_s, abs=0.25)


def test_a_refused_microphone_still_allows_the_video(live, browser):
    screening = made_up.start_made_up(live.site, live.api, made_up.TALK, care=True, sound=True)
    with open_page(browser, live.server.url, permissions=["camera"]) as page:
        page.goto(make_link(live.api, screening) + "/player?step=top")
        expect(page.get_by_text("The microphone is not allowed yet")).to_be_visible()
        press(page, "Go on without sound")
        press(page, "Start")
        (take,) = takes(live, screening, 1)
    assert not video_of(live, take).streams.audio
