import pytest

from shared.fetch.site_rules import Rule, Rules
from shared.store.sites import typed_site


@pytest.mark.parametrize(
    ("host", "site"),
    [
        ("qinglan.example", "qinglan.example"),
        ("a.b.qinglan.example:8080", "qinglan.example"),
        ("cs.qinglan.example", "cs.qinglan.example"),
        ("notqinglan.example", None),
        ("[::1]:81", "[::1]"),
        ("lab.example:81", "lab.example:81"),
        ("lab.example:82", None),
    ],
)
def test_the_closest_rule_holds(host, site):
    names = "qinglan.example", "cs.qinglan.example", "[::1]", "lab.example:81"
    rule = Rules(Rule(name, blocked=True) for name in names).of(host)
    assert (rule.site if rule.blocked else None) == site


@pytest.mark.parametrize("text", [" Qinglan.Example ", "*.qinglan.example", "https://qinglan.example/a?b"])
def test_a_site_is_named_as_people_type_it(text):
    assert typed_site(text) == "qinglan.example"
