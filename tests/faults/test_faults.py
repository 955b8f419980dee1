"""The quick version of each fault in bench/faults, on one shared site for each stack."""

import random
from contextlib import ExitStack

import pytest

from bench.faults import chunks, decoder, disk, kills, limits, outages, playlists
from bench.faults.rig import running_rig
from bench.faults.services import CannotMount

SETTINGS = {"forked": True, "lease_seconds": 2, "requests_per_minute": 200}


def each_of(*faults):
    names = [fault.__name__.rpartition(".")[2] for fault in faults]
    return pytest.mark.parametrize("fault", faults, ids=names)


@pytest.fixture(scope="class")
def rig(request):
    stack = request.cls.stack
    with ExitStack() as running:
        try:
            rig = running.enter_context(running_rig(stack, small_disks=True, **SETTINGS))
        except CannotMount:
            rig = running.enter_context(running_rig(stack, **SETTINGS))
        yield rig


class TestLaptop:
    stack = "laptop"

    @each_of(chunks, kills, disk, playlists, decoder)
    def test_the_promise_holds(self, rig, fault):
        if fault is disk and not rig.disk.is_mount():
            pytest.skip("Filling a disk needs the right to mount a small one.")
        fault.run(rig, random.Random(0), quick=True)


class TestNetwork:
    stack = "network"

    @each_of(chunks, kills, outages, limits)
    def test_the_promise_holds(self, rig, fault):
        fault.run(rig, random.Random(0), quick=True)
