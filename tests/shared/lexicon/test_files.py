import io
import random

import pytest

from shared.errors import BoleError
from shared.lexicon import builds, decisions, exporting, importing, terms
from shared.lexicon.decisions import Decision
from shared.store.database import Database
from tests.support import rules

CURATED = [
    Decision("=sum <b>rule</b>", "approved", 'Says "a, b" & <i>c</i>', "from the\nhandbook"),
    Decision("Section 230", "approved"),
    Decision("受让人", "rejected"),
]


def exported(database, name):
    file = io.BytesIO()
    with database.read() as connection:
        exporting.export(connection, file, name, builds.chosen(connection, None))
    return file.getvalue()


@pytest.fixture
def curated(database):
    rules.mined(database)
    importing.store(database, CURATED, "ada")
    return database


@pytest.mark.parametrize("name", exporting.FORMATS)
def test_each_format_carries_the_terms_in_order_to_another_installation(curated, settings, tmp_path, name):
    with Database(settings.model_copy(update={"home": tmp_path})) as other:
        importing.store(other, importing.read(exported(curated, name)), "bo")
        assert rules.listed(other) == rules.listed(curated)
        assert rules.term(other, "善意取得").definition == ""  # a quotation must not outlast its record
        if name in ("csv", "html"):
            assert rules.term(other, CURATED[0].text).definition == CURATED[0].definition
            assert rules.listed(other, ["approved"]) == rules.listed(curated, ["approved"])
        if name == "csv":
            assert rules.term(other, CURATED[0].text).note == CURATED[0].note
            assert rules.listed(other, ["rejected"]) == ["受让人"]


def test_text_stays_text_and_notes_stay_out_of_the_page(curated):
    page, table = exported(curated, "html").decode(), exported(curated, "csv").decode()
    assert "<b>" not in page and "handbook" not in page and "本法所称善意取得" in page
    assert "\"'=sum" in table


def test_jieba_cuts_by_the_exported_dictionary(curated, tmp_path):
    import jieba

    (tmp_path / "general.txt").write_text("的 1000 uj\n")
    cutter = jieba.Tokenizer(tmp_path / "general.txt")
    cutter.tmp_dir = tmp_path
    cutter.load_userdict(io.BytesIO(exported(curated, "jieba")))
    assert cutter.lcut("无民事行为能力人的善意取得", HMM=False) == ["无民事行为能力人", "的", "善意取得"]


@pytest.mark.parametrize(
    "data",
    [
        "善意取得\r\n\r\n# 担保\r\n 抵押权 \r\n".encode("utf-8-sig"),
        "善意取得 12 n\n抵押权 n\n".encode("utf-16"),
        "善意取得\t120\n抵押权\t7\n".encode(),
        "法律术语表（第二稿）\n\n序号;术语;备注\n1;善意取得;\n2;抵押权;\n".encode("gb18030"),
        "<ul><li>善意取得<li><b>抵押权</b></ul>".encode(),
        "<dl><dt>善意取得<dd></dd><dt>抵押权</dl>".encode(),
    ],
)
def test_files_read_as_people_save_them(data):
    assert importing.read(data) == [Decision("善意取得", "approved"), Decision("抵押权", "approved")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no terms"),
        (b"term,note\n", "no terms"),
        (b"term,status\nlien,approved\ntort,maybe\n", "line 3: “maybe” is no decision"),
        (b"term,note\n,who is this\n", "line 2: “” is no term"),
        (b"lien,a right to hold\ntort,a wrong\n", "Line 1 has several columns"),
        (b"lien\n" + b"x" * 81, "line 2: .* is no term"),
    ],
)
def test_a_fault_is_named_with_its_line(data, cause):
    with pytest.raises(BoleError, match=cause):
        importing.read(data)


def test_no_column_of_notes_is_lost():
    assert importing.read(b"Term,Note,Comment\nlien,old,checked\n")[0].note == "old\nchecked"


def test_an_import_leaves_what_the_file_does_not_say(database):
    importing.store(database, [Decision("lien", "approved", "a right to hold", "checked")], "ada")
    importing.store(database, importing.read(b"term,status,note\nLiens,rejected,\n"), "bo")
    with database.read() as connection:
        term = terms.named(connection, "lien")
        assert (term.text, term.status, term.definition, term.note) == (
            "lien",
            "rejected",
            "a right to hold",
            "checked",
        )
        assert decisions.last_made(connection, "lien")[0] == "bo"


def test_any_bytes_are_read_or_refused():
    chance = random.Random(5)
    pieces = [
        b"term",
        b",",
        b"\n",
        b'"',
        b"\t",
        b" 3 n",
        b"<tr>",
        b"<td>",
        b"<![",
        b"\xff",
        b"\0",
        b"PK\3\4",
        "法".encode(),
    ]
    outcomes = set()
    for _ in range(150):
        try:
            outcomes.add(
                all(each.text.strip() for each in importing.read(b"".join(chance.choices(pieces, k=5))))
            )
        except BoleError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
