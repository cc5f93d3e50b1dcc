"""The short form of benchmarks/faults.py."""

import contextlib

import pytest

from benchmarks import fault_disks, faults


@pytest.fixture
def disk(tmp_path):
    """None for a user who may not mount one. A limit on file size then stands in for it."""
    with contextlib.ExitStack() as stack:
        try:
            small = stack.enter_context(fault_disks.mounted(tmp_path / "disk"))
        except fault_disks.NoSmallDisk:
            small = None
        yield small


def test_nothing_is_lost_or_shown_through_kills_a_full_disk_a_stopped_import_and_a_broken_index(
    tmp_path, disk
):
    outcome = faults.run(tmp_path, kills=1, seed=1, disk=disk)
    assert outcome["broken"] == []
    assert (
        outcome["faults"]["disk filled" if disk else "writes refused"]
        == outcome["faults"]["index deleted"]
        == outcome["faults"]["index damaged"]
        == outcome["faults"]["import stopped"]
        == 1
    )
    assert min(outcome[each] for each in ("pages", "typed", "hidden", "searches answered")) > 1


def test_a_disk_that_is_not_small_is_never_filled(tmp_path, monkeypatch):
    monkeypatch.setattr(fault_disks, "MOST_MB", 1)
    with pytest.raises(fault_disks.NoSmallDisk), fault_disks.borrowed(tmp_path):
        pass
