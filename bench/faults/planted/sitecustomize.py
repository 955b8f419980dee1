"""Python loads this into the rig's processes. No file is known that breaks today's FFmpeg, so a
file that ends in one of the marks below makes its reader do what a broken decoder would.
"""

import ctypes
import os
import signal
import sys

MARK_BYTES = 16
CRASH, HANG, OUT_OF_MEMORY = (f"planted {what}".encode().ljust(MARK_BYTES) for what in "CHM")


def plant():
    import av

    real_open = av.open

    def planted_open(source, mode=None, *given, **options):
        if mode == "r":
            source.seek(-MARK_BYTES, os.SEEK_END)
            mark = source.read()
            source.seek(0)
            if mark == CRASH:
                ctypes.string_at(0)
            elif mark == HANG:
                ctypes.PyDLL(None).sleep(3600)  # Holds the interpreter's lock, too.
            elif mark == OUT_OF_MEMORY:
                os.kill(os.getpid(), signal.SIGKILL)
        return real_open(source, mode, *given, **options)

    av.open = planted_open


if __name__ == "sitecustomize" and "earlylook_worker" in sys.orig_argv:
    plant()
