"""Is this page one person's own, and what does it say of them?"""

import re

from shared.extract.reading import Content, Person, Reading

__all__ = ["read_person"]


def read_person(content: Content) -> Reading:
    opening = re.match(r"([一-鿿]{2,3})[，：].{0,80}?(教授|研究员|讲师|工程师)", content.text)
    if not opening:
        return Reading(content)
    person = Person({"name": opening[1], "title": opening[2]}, {"name": opening[1], "title": opening[2]})
    return Reading(content, is_profile=True, confidence=0.9, person=person)
