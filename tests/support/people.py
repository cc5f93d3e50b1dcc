"""Made-up people for the tests of the search site: those listed, and a member's API token."""

import re

from tests.support import stock

PEOPLE = {
    "ada": {
        "title": "Ada Quill",
        "text": "Ada builds solid-state batteries.\nWrite to adaq AT marlow.example or call +44 20 7946 0958.\n• First item\nOffice\tB12",
        "profile": {
            "name": "Ada Quill",
            "title": "Professor",
            "organization": "Marlow University",
            "country": "GB",
            "email": "adaq@marlow.example",
            "phone": "+44 20 7946 0958",
            "homepage": "https://marlow.example/quill",
            "research_areas": ["Solid-state batteries", "Ceramics"],
            "positions": [
                {"title": "Lecturer", "organization": "Fenwick College", "start": "2009", "end": "2015"},
                {"title": "Editor", "organization": "Kiln Letters"},
                {"title": "Professor", "organization": "Marlow University"},
            ],
            "education": [
                {"degree": "PhD", "major": "Chemistry", "school": "Harrowgate University", "end": "2008"}
            ],
            "achievements": [{"text": "Marlow Medal", "year": 2021}],
            "conferences": [{"text": "Keynote, Ion Days", "year": 2022}],
            "papers": [{"text": "Cracks in garnet. Reprints: adaq@marlow.example", "year": 2023}],
            "books": [{"text": "A Primer of Sintering", "year": 2019}],
        },
    },
    "shen": {
        "title": "沈若岚",
        "text": "沈若岚，副教授，研究固态电池。\n邮箱：shenrl@qinglan.example 电话：010-55500101",
        "profile": {
            "name": "沈若岚",
            "title": "副教授",
            "organization": "青岚大学",
            "country": "CN",
            "email": "shenrl@qinglan.example",
            "phone": "010-55500101",
            "research_areas": ["固态电池"],
        },
    },
    "notice": {
        "title": "Battery open day: ask desk@marlow.example",
        "text": "Tours of the battery laboratory. Tel: 555-010-7788",
    },
}
# A telling part of each contact detail above.
CONTACTS = ("adaq", "7946", "shenrl", "55500101", "desk@", "7788")


def make_token(member):
    """The header that sends a new token of this signed-in client."""
    secret = re.search(r'"secret">(.+?)<', stock.post(member, "/account", name="CRM").text)[1]
    return {"Authorization": f"Bearer {secret}"}
