import io
from fractions import Fraction

import av
import numpy as np
import pytest

from earlylook.face import container
from earlylook.face.playback import remux
from earlylook.face.video import Video
from tests.face.clips import swaying_face, write_sound, write_video

SECOND = np.arange(30) / 30


def corner_lit(width=64, height=48):
    picture = np.zeros((height, width, 3), np.uint8)
    picture[: height // 2, : width // 2] = 255
    return picture


def read(source):
    with Video(source) as video:
        return video, list(video.frames())


@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
@pytest.mark.parametrize("mirrored", [False, True])
def test_pictures_are_upright(tmp_path, degrees, mirrored):
    def tag(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    _, (frame,) = read(write_video(tmp_path / "a.mp4", [corner_lit()], prepare=tag))
    expected = np.rot90(corner_lit(), degrees // 90)[:, :: -1 if mirrored else 1] > 128
    assert np.array_equal(frame.rgb() > 128, expected)
    assert np.array_equal(frame.luma > 128, expected[..., 0])


def test_pixels_are_made_square(tmp_path):
    def tag(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    _, (frame,) = read(write_video(tmp_path / "a.mp4", [corner_lit()], prepare=tag))
    assert frame.luma.shape == (48, 128)


@pytest.mark.parametrize("pixels", ["yuv420p10le", "yuvj420p", "yuv444p"])
def test_bit_depth_and_range_give_the_same_colours(tmp_path, pixels):
    picture = corner_lit() // 255 * 160 + 40
    _, (frame,) = read(write_video(tmp_path / "a.mp4", [picture], pixels=pixels))
    assert np.abs(frame.rgb().astype(int) - picture).mean() < 3
    assert frame.luma.dtype == np.uint8
    assert frame.luma[5, 5] > 180 > 60 > frame.luma[40, 60]


def test_a_change_of_shape_adds_bars_and_does_not_stretch(tmp_path):
    wide = write_video(tmp_path / "a.ts", [corner_lit(64, 48)] * 30, SECOND)
    tall = write_video(tmp_path / "b.ts", [corner_lit(48, 96)] * 30, SECOND + 1)
    _, frames = read(io.BytesIO(wide.read_bytes() + tall.read_bytes()))
    lit = frames[-1].luma > 128
    assert lit.shape == (48, 64)
    assert (lit.any(axis=1).sum(), lit.any(axis=0).sum()) == (24, 12)


@pytest.mark.parametrize(
    ("name", "codec", "options", "leaps"),
    [
        ("a.mp4", "libx264", {}, True),
        ("a.mp4", "libx264", {"x264-params": "open-gop=1:bframes=3:ref=4"}, None),
        ("a.mp4", "libx264", {"x264-params": "intra-refresh=1:keyint=50"}, None),
        ("a.mp4", "libx264", {"g": "999"}, False),
        ("a.mov", "libx265", {}, True),
        ("a.webm", "libvpx", {}, True),
        ("a.ts", "libx264", {"bf": "2"}, True),
    ],
)
@pytest.mark.parametrize("damaged_at", [None, 0.55])
def test_a_late_start_gives_the_same_frames(tmp_path, name, codec, options, leaps, damaged_at):
    scene = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
    pictures = (np.roll(scene, shift, axis=1) for shift in range(180))
    path = write_video(tmp_path / name, pictures, codec=codec, options={"g": "20"} | options)
    data = bytearray(path.read_bytes())
    if damaged_at:
        data[int(damaged_at * len(data)) : int(damaged_at * len(data)) + 200] = bytes(200)

    def late(frames):
        return [(one.time_s, one.rgb().tobytes()) for one in frames if one.time_s >= 4]

    whole, every = read(io.BytesIO(data))
    with Video(io.BytesIO(data)) as video:
        some = list(video.frames_for(4))
    assert late(some) == late(every)
    assert video.damaged_at_s == whole.damaged_at_s
    if leaps is not None and not damaged_at:
        assert (len(some) < 120) == leaps


@pytest.mark.parametrize(
    ("name", "codec", "muxing"),
    [("a.mp4", "libx264", {"movflags": "faststart"}), ("a.webm", "libvpx", {})],
)
@pytest.mark.parametrize("filler", [b"", b"\0"])
def test_a_damaged_tail_is_read_up_to_the_damage(tmp_path, name, codec, muxing, filler):
    pictures = swaying_face(np.arange(60) / 30)
    data = write_video(tmp_path / name, pictures, codec=codec, muxing=muxing).read_bytes()
    half = len(data) // 2
    video, frames = read(io.BytesIO(data[:half] + filler * half))
    assert 0.5 < video.damaged_at_s == frames[-1].time_s < 1.5
    assert read(io.BytesIO(data))[0].damaged_at_s is None


@pytest.mark.parametrize("kind", ["ffconcat version 1.0\nfile {}\n", "#EXTM3U\n#EXTINF:1,\n{}\n"])
def test_playlists_are_refused(tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "real.ts", [corner_lit()] * 5)
    (tmp_path / "list.mp4").write_text(kind.format("real.ts"))
    with pytest.raises(container.UnreadableVideo, match="playlists"):
        Video("list.mp4")


def test_empty_and_audio_only_files_are_named(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as out:
        out.mux(write_sound(out, 0.2))
    with pytest.raises(container.NoPicture):
        Video(tmp_path / "a.mp4")
    with pytest.raises(container.EmptyVideo):
        Video(io.BytesIO())


@pytest.mark.parametrize("side", [4112, 4608])
def test_too_large_a_picture_is_refused(tmp_path, side):
    with pytest.raises(container.PictureTooLarge):
        Video(write_video(tmp_path / "a.mp4", [np.zeros((side, side, 3), np.uint8)]))


@pytest.mark.parametrize("muxing", [{}, {"live": "1"}])
def test_too_long_a_video_is_refused_with_or_without_a_stated_length(tmp_path, muxing):
    path = write_video(tmp_path / "a.mkv", [corner_lit()] * 2, [0, 3700], muxing=muxing)
    with pytest.raises(container.VideoTooLong):
        read(path)


@pytest.mark.parametrize(
    ("name", "codec", "options", "muxing", "media_type"),
    [
        ("a.webm", "libvpx", {}, {"live": "1"}, "video/webm"),
        ("a.mkv", "libx264", {"preset": "fast"}, {"live": "1"}, "video/mp4"),
        ("a.mp4", "libx264", {}, {"movflags": "frag_keyframe+empty_moov"}, "video/mp4"),
        ("a.mov", "libx265", {}, {}, "video/mp4"),
    ],
)
def test_playback_has_a_length_and_the_trackers_clock(
    tmp_path, name, codec, options, muxing, media_type
):
    pictures = swaying_face(SECOND)
    path = write_video(
        tmp_path / name, pictures, SECOND + 0.4, codec, options=options, muxing=muxing
    )
    out = io.BytesIO()
    assert remux(path, out) == media_type
    assert read(path)[0].damaged_at_s is None
    out.seek(0)
    with av.open(out) as played:
        assert played.streams.video[0].codec_context.name in ("h264", "vp8")
        assert played.duration / av.time_base == pytest.approx(1, abs=0.1)
        assert [frame.time for frame in played.decode()] == pytest.approx(SECOND, abs=0.002)


@pytest.mark.parametrize(
    ("name", "size", "seconds"),
    [
        ("mediarecorder_chrome57.webm", (640, 480), 7.6),
        ("mediarecorder_firefox55nightly.webm", (640, 480), 8.6),
        ("moviepy_no_duration.webm", (1280, 720), 4.9),
        ("streamio_iphone_vertical.mov", (1080, 1920), 0.6),
        ("mediabunny_cursed-vfr.mp4", (3026, 1386), 7.3),
        ("mediabunny_sar_2x1.mp4", (1280, 360), 5.0),
    ],
)
def test_awkward_real_files_are_read_whole(shared, name, size, seconds):
    with Video(shared / "data/containers" / name) as video:
        assert {frame.luma.shape[::-1] for frame in video.frames()} == {size}
    assert video.seconds == pytest.approx(seconds, abs=0.2)
    assert video.damaged_at_s is None
