"""The demo's site. tests/bole/test_up.py crawls it."""

from bole import demo
from shared.extract.reader import Reader


def test_its_profiles_are_recognised_and_nothing_else_is():
    client = demo.create_app().test_client()
    files = [path.relative_to(demo.SITE) for path in demo.SITE.rglob("*.*") if path.suffix != ".css"]
    profiles = {path for path in files if path.parent.name in ("staff", "people") and path.stem != "index"}
    with Reader(1) as reader:
        recognised = {path for path in files if reader.read(client.get(f"/{path}").data).is_profile}
    assert recognised == profiles and len(profiles) == 10
