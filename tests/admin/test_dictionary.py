from admin import dictionary
from admin.app import create_app
from tests.support import stock


def test_pairs_are_added_paged_filtered_and_removed(index, database, monkeypatch):
    monkeypatch.setattr(dictionary, "PAGE_SIZE", 1)
    admin = stock.signed_in(create_app(index).test_client(), database, "admin")
    for term, equivalent in ("钙钛矿", "perovskite"), ("海带", "kelp"):
        assert stock.post(admin, "/dictionary", term=term, equivalent=equivalent).status_code == 302

    def listed(query):
        page = admin.get(f"/dictionary?{query}").text
        return [term for term in ("钙钛矿", "海带") if f'name="term" value="{term}"' in page]

    assert sorted(listed("page=1") + listed("page=99")) == sorted(["钙钛矿", "海带"])
    assert listed("q=KELP") == ["海带"]
    stock.post(admin, "/dictionary/remove", "/dictionary", term="海带", equivalent="kelp")
    assert listed("q=kelp") == []
    assert "Removed the pair 海带 = kelp" in admin.get("/log?area=dictionary").text
