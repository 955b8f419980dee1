"""The player's modules, with the server's answers scripted."""

import time

import pytest

SET_UP = """async ([api, cameraRate]) => {
  const { testRecording } = await import("/static/js/player/test-recording.js");
  const { currentFormat } = await import("/static/js/player/recorder.js");
  const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 160, height: 120 } });
  const camera = { stream, live: true, settings: {} };
  await testRecording(api, camera, null, new AbortController().signal, () => cameraRate);
  return currentFormat().mimeType;
}"""
SEND = """async () => {
  const { Outbox } = await import("/static/js/player/outbox.js");
  const outbox = new Outbox("/api/scripted");
  const take = outbox.beginTake({ step: "bubbles" }, () => ({}));
  for (const text of ["one", "two"]) await take.addChunk(new TextEncoder().encode(text).buffer);
  await take.close(true);
  await outbox.drained();
  return outbox.refusal;
}"""


@pytest.mark.parametrize(("camera_rate", "formats"), [(30, ["vp8", "avc"]), (15, ["vp8"])])
def test_a_slow_encoder_falls_back_to_h264_but_a_slow_camera_does_not(page, camera_rate, formats):
    tried = []

    def answer(route):
        if "mime_type" in (sent := route.request.post_data_buffer or b"").decode("latin-1")[:40]:
            tried.append("vp8" if b"vp8" in sent else "avc" if b"avc" in sent else sent)
        route.fulfill(json={"state": "tracked", "problems": ["low_frame_rate"]})

    page.route("**/api/scripted/**", answer)
    page.goto("/sign-in")
    assert formats[-1] in page.evaluate(SET_UP, ["/api/scripted", camera_rate])
    assert tried == formats


def test_a_refused_chunk_is_sent_again_no_sooner_than_the_server_asks(page):
    refusals, times, stored = [503, 507, 429], [], []

    def answer(route):
        if "/chunks/" not in route.request.url:
            return route.fulfill(json={})
        times.append(time.monotonic())
        if refusals:
            return route.fulfill(status=refusals.pop(), headers={"Retry-After": "1"}, json={})
        stored.append(route.request.post_data)
        return route.fulfill(status=204)

    page.route("**/api/scripted/**", answer)
    page.goto("/sign-in")
    assert page.evaluate(SEND) is None
    assert stored == ["one", "two"]
    assert times[1] - times[0] > 0.9
