"""Video as the player records it: VP8 at 720p and 5 Mbit/s."""

import cv2
import numpy as np

from tests.face.clips import swaying_face, write_video

BITS_PER_SECOND = 5_000_000


def filmed(folder, seconds):
    small = swaying_face(np.arange(30 * seconds) / 30, size=(480, 270))
    pictures = (cv2.resize(picture, (1280, 720)) for picture in small)
    rate = dict.fromkeys(("b", "minrate", "maxrate"), str(BITS_PER_SECOND))
    path = write_video(folder.with_name("step.webm"), pictures, codec="libvpx", options=rate)
    return path.read_bytes()
