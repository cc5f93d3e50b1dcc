import pytest
from selectolax.lexbor import LexborHTMLParser
from urllib3 import encode_multipart_formdata

from admin import quality
from admin.app import create_app
from shared.curation import erasing
from shared.search.searcher import search
from shared.store import edits, sites
from tests.support import scans, stock
from tests.support.documents import docx, paragraph
from tests.support.site import chinese_profile

SHEN = {"name": "沈若兰", "organization": "青岚大学"}
CRAWLED = SHEN | {
    "title": "教授",
    "country": "CN",
    "email": "shen#qinglan",
    "research_areas": ["信号、图像处理"],
    "positions": [{"start": "2015"}],
    "papers": [{"text": "Interfaces. 2021"}, {"text": "Cells", "year": 2019}],
}


class Form:
    """The form on a page, sent as a browser without JavaScript sends it."""

    def __init__(self, client, reply):
        self.client, self.status, self.text = client, reply.status_code, reply.text
        self.location, self.fields = reply.location, {}
        if form := LexborHTMLParser(reply.text).css_first("form.entry"):
            self.action = form.attributes["action"]
            for node in form.css(
                "input[name]:not([type=file], [type=checkbox]), input[checked], textarea, select"
            ):
                source = node.css_first("option[selected]") or node
                value = node.text() if node.tag == "textarea" else source.attributes.get("value")
                self.fields.setdefault(node.attributes["name"], []).append(value or "")

    def send(self, to=None, **changes):
        fields = self.fields | {name.replace("__", "."): value for name, value in changes.items()}
        parts = [
            (name, each)
            for name, value in fields.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        # The test client would write an empty part as no browser does.
        body, kind = encode_multipart_formdata(parts)
        return Form(self.client, self.client.post(to or self.action, data=body, content_type=kind))


@pytest.fixture
def app(index):
    return create_app(index)


@pytest.fixture
def visit(app, database):
    client = stock.signed_in(app.test_client(), database, "curator")
    return lambda path="/new": Form(client, client.get(path))


@pytest.fixture
def edit_page(database):
    ids = stock.add(database, shen={"text": "第一行\n第二行", "profile": CRAWLED, "origin": "crawl"})
    return f"/record/{ids['shen']}/edit"


def only_record(database):
    (record,) = stock.every_record(database)
    return record


def test_a_whole_profile_is_entered_without_javascript_and_found(visit, index):
    form = visit().send(**SHEN, positions__title="讲师", add="positions")
    assert form.fields["positions.title"] == ["讲师", ""] and stock.every_record(index.database) == []
    form = form.send(positions__title=["讲师", "教授"], positions__start=["", "2015"], remove="positions-0")
    form = form.send(paste="papers", **{"papers-paste": "[1] 硫化物电解质. 2021\n[2] 界面. 2019"})
    saved = form.send(
        research_areas="固态电池、电解质",
        homepage="qinglan.example/shen",
        education__school="云川大学",
        text="沈若兰，女，汉族，教授。",
        **{"books-paste": "电池导论"},
    )
    record = only_record(index.database)
    assert saved.location == f"/record/{record.id}" and record.text == "沈若兰，教授。"
    assert record.profile == SHEN | {
        "homepage": "https://qinglan.example/shen",
        "research_areas": ["固态电池", "电解质"],
        "positions": [{"title": "教授", "start": "2015"}],
        "education": [{"school": "云川大学"}],
        "papers": [{"text": "硫化物电解质. 2021", "year": 2021}, {"text": "界面. 2019", "year": 2019}],
        "books": [{"text": "电池导论"}],
    }
    assert "were left out" in visit().text
    index.catch_up()
    assert [hit.record.id for hit in search(index, "硫化物").hits] == [record.id]


def test_a_form_with_errors_keeps_everything_that_was_typed(visit, database):
    typed = {
        "organization": ['青岚"<大学>'],
        "email": ["shen at"],
        "homepage": ["javascript:alert(1)"],
        "text": ["</textarea>"],
        "papers.text": ["界面", "电池"],
        "papers.year": ["", "21"],
        "positions.title": ["教授"],
        "positions.start": ["2020"],
        "positions.end": ["2010"],
    }
    form = visit().send(**typed)
    assert form.status == 400 and form.fields.items() >= typed.items() and stock.every_record(database) == []
    for error in "needs a name", "not an e-mail", "not a web address", "four digits", "ends before it starts":
        assert error in form.text


def test_a_form_sent_twice_makes_one_record_but_a_reused_form_makes_another(visit, database):
    form = visit()
    assert form.send(**SHEN).location == form.send(**SHEN).location == f"/record/{only_record(database).id}"
    form.send(title="数据条例")
    assert len(stock.every_record(database)) == 2


def test_a_likely_duplicate_is_pointed_out_and_a_namesake_is_not(visit, database):
    visit().send(**SHEN, job_title="讲师", research_areas="电池")
    first = only_record(database).id
    warned = visit().send(**SHEN, job_title="教授", research_areas="界面")
    assert warned.status == 409 and f"/record/{first}" in warned.text
    joined = warned.send(to=f"/record/{first}/edit", into=first)
    assert "Job title was: 讲师" in joined.text and joined.send().status == 302
    assert only_record(database).profile == SHEN | {"title": "教授", "research_areas": ["电池", "界面"]}
    assert (
        warned.send(anyway="1").status == visit().send(name="沈若兰", organization="云川医院").status == 302
    )
    assert len(stock.every_record(database)) == 3


def test_an_erased_person_cannot_be_entered(visit, database):
    visit().send(**SHEN)
    erasing.erase(database, [only_record(database).id], "curator")
    refused = visit().send(**SHEN)
    assert "asked to be removed" in refused.text and refused.fields["name"] == ["沈若兰"]


def test_someone_who_is_in_the_bin_is_pointed_out_before_being_published(visit, database):
    ids = stock.add(database, shen={"profile": SHEN})
    with database.write() as connection:
        edits.set_status(connection, ids.values(), "deleted", "ada")
    warned = visit().send(**SHEN)
    assert warned.status == 409 and "In the bin" in warned.text and 'name="into"' not in warned.text
    assert len(stock.every_record(database)) == 1 and warned.send(anyway="1").status == 302


def test_honours_links_and_the_parts_of_a_paper_are_entered_checked_and_kept(visit, database):
    typed = {
        "name": "沈若兰",
        "doctoral_supervisor": "Y",
        "honours__text": "杰青",
        "dblp": "dblp.example/pid/1",
    }
    typed |= {"papers__title": "Interfaces", "papers__venue": "Cells", "papers__year": "2021"}
    refused = visit().send(**typed, orcid="1825", papers__doi="182")
    assert "not an ORCID" in refused.text and "not a DOI" in refused.text
    refused.send(orcid="0000-0002-1825-0097", papers__doi="https://doi.org/10.1000/182")
    (record,) = stock.every_record(database)
    paper = {"title": "Interfaces", "venue": "Cells", "year": 2021, "doi": "10.1000/182"}
    assert record.profile == {
        "name": "沈若兰",
        "doctoral_supervisor": True,
        "honours": [{"text": "国家杰出青年科学基金"}],
        "orcid": "https://orcid.org/0000-0002-1825-0097",
        "dblp": "https://dblp.example/pid/1",
        "papers": [paper | {"text": "Interfaces. Cells"}],
    }
    visit(f"/record/{record.id}/edit").send(doctoral_supervisor=[])
    assert stock.every_record(database)[0].profile.keys() == record.profile.keys() - {"doctoral_supervisor"}


def test_only_changed_fields_become_edits_however_oddly_the_page_wrote_the_rest(visit, edit_page, database):
    assert visit(edit_page).send().status == 302 and only_record(database).edits == []
    saved = visit(f"{edit_page}?next=/?page=2").send(job_title="院长", email="")
    assert saved.location == "/?page=2"
    assert only_record(database).edited == {"profile.title": "院长", "profile.email": None}


def test_a_thousand_papers_can_be_edited(visit, database):
    papers = [{"text": f"Paper {number}"} for number in range(1000)]
    record_id = stock.add(database, shen={"profile": SHEN | {"papers": papers}})["shen"]
    assert visit(f"/record/{record_id}/edit").send(phone="13800138000").status == 302
    assert only_record(database).edited == {"profile.phone": "13800138000"}


def test_two_curators_get_a_conflict_that_keeps_both_texts(visit, edit_page, database):
    mine = visit(edit_page)
    record_id = only_record(database).id
    with database.write() as connection:
        edits.append(
            connection, record_id, {"text": "对方的正文", "profile.phone": "010-62770000"}, "li@bole.example"
        )
    conflict = mine.send(text="我的正文")
    assert conflict.status == 409 and only_record(database).text == "对方的正文"
    assert (
        "对方的正文" in conflict.text
        and "li@bole.example" in conflict.text
        and conflict.fields["text"] == ["我的正文"]
    )
    conflict.send()
    assert only_record(database).edited == {"text": "我的正文", "profile.phone": "010-62770000"}


def test_a_cv_fills_only_the_empty_fields_and_saves_nothing(visit, database):
    lines = [
        "沈若兰",
        "姓名：沈若兰",
        "性别：女",
        "职称：教授",
        "邮箱：shen@qinglan.example",
        "教育经历",
        "2003-2008 云川大学 博士",
    ]
    form = visit().send(job_title="院长", cv=("cv.docx", docx(*map(paragraph, lines))), fill="1")
    assert [form.fields[name] for name in ("name", "job_title", "education.school")] == [
        ["沈若兰"],
        ["院长"],
        ["云川大学"],
    ]
    assert "性别" not in form.text and stock.every_record(database) == []
    unread = form.send(cv=("cv.pdf", b"%PDF-1.4 broken"))
    assert unread.status == 400 and "damaged" in unread.text and unread.fields["name"] == ["沈若兰"]


def test_a_scanned_cv_fills_the_form_and_says_how_it_was_read(visit):
    page = scans.english(
        "Mara Quill", "Professor of Chemistry, Marlow University", "Email: quill@marlow.example"
    )
    form = visit().send(cv=("cv.png", scans.saved(page, "PNG")), fill="1")
    assert form.fields["email"] == ["quill@marlow.example"] and "by OCR" in form.text
    book = scans.saved(page, "TIFF", save_all=True, append_images=[page] * 10, compression="tiff_lzw")
    assert "at most 10 pages" in form.send(cv=("cv.tif", book), fill="1").text


@pytest.mark.parametrize("overrides", [{"max_file_mb": 1}])
def test_a_cv_is_held_to_the_size_in_the_settings(visit):
    refused = visit().send(cv=("cv.txt", b"word " * 300_000))
    assert refused.status == 400 and "over the size limit" in refused.text


def test_only_an_admin_may_fill_the_form_from_a_private_address(app, visit, database, site):
    site.pages["/shen"] = chinese_profile("沈若兰")
    refused = visit().send(address=f"{site.url}/shen", phone="123")
    assert "private address" in refused.text and refused.fields["phone"] == ["123"] and site.paths == []
    admin = stock.signed_in(app.test_client(), database, "admin")
    blank = Form(admin, admin.get("/new"))
    filled = blank.send(address=f"{site.url}/shen")
    assert [filled.fields[name] for name in ("name", "homepage", "address")] == [
        ["沈若兰"],
        [f"{site.url}/shen"],
        [""],
    ]
    with database.write() as connection:
        sites.keep(connection, sites.Rule("127.0.0.1", blocked=True))
    assert "has blocked" in blank.send(address=f"{site.url}/shen").text and site.paths == ["/shen"]


def test_a_profile_shows_what_it_lacks_and_how_trusted_it_is(visit, edit_page, database):
    page = visit(edit_page).text
    assert "87% complete" in page and '#education">Education</a>' in page and "Low trust" in page
    with database.write() as connection:
        sites.keep(connection, sites.Rule("pages.example", trusted=True))
    assert "an admin trusts pages.example" in visit(edit_page).text
    record = only_record(database)
    record.pages[0].url = "https://cs.qinglan.edu.cn/shen"
    assert quality.trust(record, sites.Rules()).level == "high"
    record.pages[0].gone_at = 1.0
    assert quality.trust(record, sites.Rules()).level == "low"
