"""FFmpeg reads through the store, and must never take its failure for damage to the video."""

import io

import pytest

from earlylook.face.playback import remux
from earlylook.face.video import Video
from earlylook_app.kit.store import StoreUnavailable
from tests.face.clips import swaying_face, write_video


class FailingOnce(io.BytesIO):
    def __init__(self, content, at_read):
        super().__init__(content)
        self.left = at_read

    def read(self, size):
        self.left -= 1
        if self.left == 0:
            raise StoreUnavailable
        return super().read(min(size, 4096))


def decode(file):
    with Video(file) as video:
        list(video.frames())


@pytest.mark.parametrize("read", [decode, lambda file: remux(file, io.BytesIO())])
@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx")])
def test_a_failed_read_is_raised_wherever_it_falls(tmp_path, read, name, codec):
    pictures = swaying_face([number / 30 for number in range(10)])
    content = write_video(tmp_path / name, pictures, codec=codec).read_bytes()
    read(whole := FailingOnce(content, 0))
    assert -whole.left > 3
    for at_read in range(1, 1 - whole.left):
        with pytest.raises(StoreUnavailable):
            read(FailingOnce(content, at_read))
