"""Where records come from: topics, their seeds and crawls, and the rules for each site."""

from typing import Any

from flask import Blueprint, render_template

from admin.params import text_param
from admin.sources import editing, seeds, sites, topics
from admin.sources.topic_status import status_of
from shared.curation import why as asking
from shared.errors import BoleError
from shared.fetch import urls
from shared.store import topics as stored_topics
from shared.web.site import current_index

blueprint = Blueprint("sources", __name__, url_prefix="/sources")
for part in editing, topics, seeds, sites:
    blueprint.register_blueprint(part.blueprint)


@blueprint.get("")
def overview() -> str:
    with current_index().database.read() as connection:
        statuses = [status_of(connection, topic) for topic in stored_topics.every(connection)]
    return render_template("sources/overview.html", statuses=statuses)


@blueprint.get("/why")
def why() -> Any:
    typed, answers, fault = text_param("url", most=urls.MAX_LENGTH + 1), [], None
    try:
        answers = asking.why(current_index().database, typed) if typed else []
    except BoleError as error:
        fault = str(error)
    page = render_template("sources/why.html", typed=typed, answers=answers, fault=fault)
    return page, 400 if fault else 200
