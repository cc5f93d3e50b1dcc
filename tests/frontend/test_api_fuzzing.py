"""Schemathesis makes requests from the OpenAPI document, valid and not, and holds each reply against it."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from shared.mining import building
from tests.support.people import make_token

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = 40  # of each operation


@pytest.mark.parametrize("reader", ["visitor", "member"])
def test_no_request_ends_in_a_500_or_in_an_undocumented_reply(app, database, member, people, reader):
    building.build(database, None)  # or proofreading would refuse every text unread
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", app)
    headers = make_token(member) if reader == "member" else {}
    answered = set()

    @settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(data=st.data())
    def fuzz(requests, data):
        case = data.draw(requests)
        case.headers.pop("Authorization", None)  # with a made-up token it would get no further than a 401
        if data.draw(st.booleans()):  # random text would hardly ever find a record
            case.path_parameters = dict.fromkeys(case.path_parameters, people["ada"])
            case.query |= {"q": "battery"}
        reply = case.call_and_validate(headers=headers, checks=CHECKS)
        answered.add((case.path, reply.status_code))

    paths = sorted(set(schema) - {"/api/openapi.json"})
    for path in paths:
        for operation in schema[path].values():
            fuzz(st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode]))
    assert {path for path, status in answered if status == 200} == set(paths)
    assert 400 in {status for _, status in answered}
    assert 401 not in {status for _, status in answered}
