import pytest

BIOGRAPHY = """<p>Maren Oakhill is an Associate Professor in the Department of Chemistry at Northfield
University. She received her B.S. and Ph.D. in chemistry from the University of Westmoor in 2001 and 2006,
respectively. From 2006 to 2009 she was a postdoctoral fellow at Eastbrook Institute of Technology, working
with Professor Ivo Tarnell. Her research interests include catalysis and copper.</p>"""
FACULTY = f"""<h1>Maren Oakhill</h1><p>Associate Professor of Chemistry</p>
<dl><dt>Email</dt><dd>mo17@northfield.example</dd><dt>Phone</dt><dd>(555) 010-4477</dd></dl>
<h2>Biography</h2>{BIOGRAPHY}<h2>Research Interests</h2><ul><li>Catalysis</li><li>Surface chemistry</li></ul>
<h2>Selected Publications</h2><h3>2020</h3>
<ul><li>M. Oakhill. Copper at the edge. Journal of Examples, 2020, pp. 1999-2004.</li>
<li>M. Oakhill. Slow surfaces. Example Letters, 2017.</li></ul>
<h2>Awards</h2><p>Halden Prize, 2015</p>
<h2>Students</h2><ul><li>Pell Anders, Ph.D. 2019, now Assistant Professor at Southgate University</li></ul>"""
CV = """TOBIAS R. WENLOCK
tobias@wenlock.example | +44 20 7946 0000
EXPERIENCE
Senior Software Engineer, Brightlane Ltd\tMar 2019 – Present
• Led a team with a product manager and two designers.
Quillon Systems\t2014 – 2019
Data Analyst
EDUCATION
University of Westmoor\t2010 – 2014
B.Sc. in Mathematics
PUBLICATIONS
[1] T. Wenlock. A long title that wraps
onto a second line. Journal of Examples, 2016.
[2] T. Wenlock. Another paper. Example Letters, 2018."""
PEOPLE = ["Maren Oakhill", "Ivo Tarnell", "Pell Anders", "Ilse Dorrel", "Tobias Wenlock", "Odile Farrant"]
OTHERS = {
    "Maren Oakhill wins Halden Prize": f'<p>"I am delighted," said Oakhill.</p>{BIOGRAPHY}',
    "Copper at the edge": f"<p>Speaker: Maren Oakhill</p><p>In this talk I describe copper.</p>{BIOGRAPHY}",
    "Faculty": "".join(f"<h3>{name}</h3><p>Professor</p><p>{name[:3]}@n.example</p>" for name in PEOPLE),
    "Catalysis Lab": "<p>Our group studies copper. We are led by Prof. Maren Oakhill.</p><h2>Members</h2>",
    "CHEM 201: Surfaces": "<p>Instructor: Maren Oakhill</p><h2>Syllabus</h2><p>Homework is due weekly.</p>",
}


@pytest.fixture(scope="module")
def profile(english_page):
    reading = english_page("Maren Oakhill", FACULTY)
    assert reading.is_profile
    return reading.person.profile


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", "Maren Oakhill"),
        ("title", "Associate Professor"),
        ("organization", "Northfield University"),
        ("email", "mo17@northfield.example"),
        ("phone", "(555) 010-4477"),
        ("research_areas", ["Catalysis", "Surface chemistry"]),
        ("achievements", [{"text": "Halden Prize, 2015", "year": 2015}]),
    ],
)
def test_a_faculty_page_fills_each_field(profile, field, value):
    assert profile[field] == value


def test_papers_are_split_and_dated(profile):
    assert [paper["year"] for paper in profile["papers"]] == [2020, 2017]


def test_joined_degrees_share_a_school_and_keep_their_years(profile):
    assert profile["education"] == [
        {"degree": "B.S.", "major": "chemistry", "school": "University of Westmoor", "end": "2001"},
        {"degree": "Ph.D.", "major": "chemistry", "school": "University of Westmoor", "end": "2006"},
    ]


def test_an_advisers_or_a_students_post_is_not_the_persons(profile):
    assert [(post["title"], post["organization"], post.get("end")) for post in profile["positions"]] == [
        ("Associate Professor", "Department of Chemistry at Northfield University", None),
        ("postdoctoral fellow", "Eastbrook Institute of Technology", "2009"),
    ]


@pytest.mark.parametrize("title", OTHERS)
def test_another_page_is_refused(english_page, title):
    assert not english_page(title, f"<h1>{title}</h1>{OTHERS[title]}").is_profile


def test_a_cv_file_is_read_without_markup(document):
    reading = document(CV)
    profile = reading.person.profile
    assert reading.is_profile
    assert (profile["name"], profile["organization"]) == ("TOBIAS R. WENLOCK", "Brightlane Ltd")
    assert profile["positions"] == [
        {"title": "Senior Software Engineer", "organization": "Brightlane Ltd", "start": "Mar 2019"},
        {"title": "Data Analyst", "organization": "Quillon Systems", "start": "2014", "end": "2019"},
    ]
    assert [(study["school"], study["end"]) for study in profile["education"]] == [
        ("University of Westmoor", "2014")
    ]
    assert [paper["year"] for paper in profile["papers"]] == [2016, 2018]


def test_a_name_and_an_institution_are_found_in_unpunctuated_text(document):
    profile = document(
        "Home Publications Teaching Ilse van Dorrel Assistant Professor Department of Computer Science "
        "Westmoor State University Office: 12 Phone: 555-010-2000 I am an assistant professor."
    ).person.profile
    assert (profile["name"], profile["organization"]) == ("Ilse van Dorrel", "Westmoor State University")
