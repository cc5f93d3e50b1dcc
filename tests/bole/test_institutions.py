"""`bole institutions import`, and what reads a ROR data dump."""

import json
import zipfile

import pytest

from shared.errors import BoleError
from shared.exchange import ror

NAME, CHINESE = "Tern Bay University", "燕鸥湾大学"
LATER = {
    "names": [{"value": CHINESE, "types": ["label"]}, {"value": NAME, "types": ["ror_display", "label"]}],
    "domains": [], "links": [{"type": "website", "value": "https://www.ternbay.example/"}],
    "locations": [{"geonames_details": {"country_code": "NZ"}}], "status": "active",
}  # fmt: skip
EARLIER = {
    "name": NAME, "aliases": [], "acronyms": [], "labels": [{"label": CHINESE, "iso639": "zh"}],
    "links": ["https://www.ternbay.example/"], "country": {"country_code": "NZ"}, "status": "active",
}  # fmt: skip
TABLE = f"""id,names.types.ror_display,names.types.label,names.types.acronym,links.type.website,locations.geonames_details.country_code,status
1,{NAME},zh: {CHINESE}; en: {NAME},no_lang_code: TBU,https://www.ternbay.example/,NZ,active
2,Tall Bluff University,,no_lang_code: TBU,https://hosting.example/tallbluff,GB,active
3,Gone College,,,,GB,withdrawn
"""


@pytest.mark.parametrize("content", [json.dumps([LATER]), json.dumps([EARLIER]), "\ufeff" + TABLE])
def test_each_format_gives_names_and_domains_but_none_that_is_shared(tmp_path, content):
    (tmp_path / "dump").write_text(content)
    named = ror.by_key(ror.read(tmp_path / "dump"), lambda _: None)
    named.pop("tall bluff university", None)
    keys = ["tern bay university", "燕 鸥 湾 大 学", "@ternbay.example"]
    assert {key: (each.name, each.country) for key, each in named.items()} == dict.fromkeys(
        keys, (NAME, "NZ")
    )


@pytest.mark.parametrize(
    "content", [b"", b"[1, {}]", json.dumps([LATER]).encode()[:-9], b"a,b\n1,2\n", b"\xff\xfe"]
)
def test_anything_else_is_refused(tmp_path, content):
    (tmp_path / "dump").write_bytes(content)
    with pytest.raises(BoleError, match="no ROR data dump"):
        ror.read(tmp_path / "dump")


def test_an_import_joins_the_records_that_are_there(bole, tmp_path):
    with zipfile.ZipFile(tmp_path / "ror.zip", "w") as archive:
        archive.writestr("v2.0-ror-data.csv", TABLE)
        archive.writestr("v2.0-ror-data.json", "[]")
    profiles = [
        {"name": "甲一", "organization": f"{CHINESE}海洋学院"},
        {"name": "Ada Quill", "organization": NAME},
        {"name": "Bo Reed"},
    ]
    rows = (
        {"url": f"https://sea.ternbay.example/{n}", "text": "kelp", "profile": each}
        for n, each in enumerate(profiles)
    )
    (tmp_path / "people.jsonl").write_text("\n".join(map(json.dumps, rows)))
    bole.run("import", tmp_path / "people.jsonl")
    assert "Imported 2 institutions" in bole.run("institutions", "import", tmp_path / "ror.zip").stderr
    found = json.loads(bole.run("search", f"{CHINESE} kelp", "--facets").stdout)
    assert found["conditions"] == {"organization": [NAME]}
    assert found["facets"]["country"] == [{"value": "NZ", "count": 3}]
