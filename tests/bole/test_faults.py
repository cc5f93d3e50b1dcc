"""The short form of benchmarks/faults.py."""

from benchmarks import faults


def test_nothing_is_lost_or_shown_through_kills_refused_writes_and_a_deleted_index(tmp_path):
    outcome = faults.run(servers=False, kills=1, seed=1, folder=tmp_path)
    assert outcome["broken"] == []
    assert outcome["faults"]["writes refused"] == outcome["faults"]["index deleted"] == 1
    assert min(outcome[each] for each in ("pages", "typed", "hidden", "searches answered")) > 1
