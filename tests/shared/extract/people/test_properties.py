from hypothesis import given, settings
from hypothesis import strategies as st

from shared.extract.people import read_person
from shared.extract.reading import Content
from shared.text.word_lists import any_of, pattern

QUICK = settings(derandomize=True, max_examples=150, deadline=None, database=None)
OPENINGS = [
    "陆远舟，男，教授，博士，现任院长。",
    "陳曉嵐，女，副教授，博士，現任主任。",
    "Maren Oakhill\nAssistant Professor\nI am a professor. My research interests are broad. ",
]
PIECES = [
    *"\n\t ，。、；：:,.()（）|@-•",
    *["现任", "曾任", "兼", "在", "获", "南江大学", "大學", "公司", "教授", "博士", "专业", "毕业于"],
    *["2003年", "至今", "姓名", "职称", "论文", "工作经历", "教育经历", "研究方向"],
    *[
        "Education",
        "Experience",
        "Publications",
        "Awards",
        "Email",
        "Phone",
        "Ph.D.",
        "B.S.",
        "2003",
        "[1]",
        "İ",
    ],
    *[
        " University",
        " of ",
        " for ",
        " Department",
        " Westmoor",
        " Physics",
        " and ",
        "I am a ",
        " Lecturer",
    ],
    *["a@b.example", "555-010-2000", " Inc", " at ", " van ", "Universität "],
]
texts = st.builds(
    lambda opening, pieces: opening + "".join(pieces),
    st.sampled_from(OPENINGS),
    st.lists(st.sampled_from(PIECES), min_size=10, max_size=60),
)
markup = st.recursive(
    st.none() | st.integers() | st.sampled_from(["Person", "ProfilePage", "Maren Oakhill", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["@type", "@graph", "name", "mainEntity", "worksFor", "email"]), inner
        )
    ),
    max_leaves=12,
)


@QUICK
@given(texts)
def test_every_value_is_the_pages_own_and_has_evidence(text):
    reading = read_person(Content("txt", text=text, visible_text=text))
    assert reading.is_profile == (reading.confidence > 0.5)
    for field, value in reading.person.profile.items() if reading.person else ():
        paths = (
            {f"{field}.{n}": item for n, item in enumerate(value)}
            if isinstance(value, list)
            else {field: value}
        )
        for path, item in paths.items():
            assert reading.person.evidence[path]
            for words in item.values() if isinstance(item, dict) else [item]:
                assert words
                if field in ("name", "email", "phone", "education", "research_areas"):
                    assert "".join(words.split()) in "".join(text.split())


@QUICK
@given(st.text(), st.text(max_size=20), markup)
def test_any_content_gets_a_confidence(text, title, item):
    structured = [{"@type": "ProfilePage", "mainEntity": item}, {"@type": "Person", "name": item}]
    assert 0 <= read_person(Content("html", title=title, text=text, structured=structured)).confidence <= 1


@QUICK
@given(
    st.sets(st.text(alphabet="ab.(", min_size=1, max_size=4), min_size=1),
    st.text(alphabet="ab.(", max_size=5),
)
def test_a_word_list_matches_its_longest_term(terms, text):
    match = pattern(any_of(terms))().match(text)
    assert (match[0] if match else "") == max(
        (term for term in terms if text.startswith(term)), key=len, default=""
    )
