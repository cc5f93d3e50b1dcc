"""Did you mean."""

from shared.search.searcher import search


def test_slips_are_put_right_from_the_records(index, stocked):
    stocked(
        one="Materials, materials. Perovskite batteries and a semiconductor",
        two="虚拟专用网络与固态电池",
        wei={"profile": {"name": "Wei Zeng"}},
    )
    expected = {
        "Pervoskite -sand": "Perovskite -sand", "batery": "batteries", "semicondukter": "semiconductor",
        "固态电驰": "固态电池", "虚拟专用网落": "虚拟专用网络",
        "perovskite": None, "固态电池": None, "曾伟": None, "zzzzqq": None, "butter": None,
    }  # fmt: skip
    assert {query: search(index, query).did_you_mean for query in expected} == expected
