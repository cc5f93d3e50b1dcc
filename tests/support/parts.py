"""Finds the real parts that some tests need, starts the servers among them, and names tests left out."""

import os
import shutil

from tests.support.servers import Elasticsearch, OpenSearch, PostgreSQL

VARIABLES = {
    "opensearch": "BOLE_TEST_SEARCH_URL",
    "elasticsearch": "BOLE_TEST_ELASTICSEARCH_URL",
    "postgresql": "BOLE_TEST_DATABASE_URL",
    "chromium": "BOLE_TEST_CHROMIUM",
}


def provide(stack):
    """Set the variable of each part that is installed. The stack stops what had to be started."""
    starting = None
    if VARIABLES["elasticsearch"] not in os.environ and Elasticsearch.find():
        starting = Elasticsearch(stack)  # while the others start
    for part, find in {"postgresql": _postgresql, "opensearch": _opensearch, "chromium": _chromium}.items():
        if VARIABLES[part] not in os.environ and (found := find(stack)):
            os.environ[VARIABLES[part]] = found
    if starting:
        starting.await_health()
        os.environ[VARIABLES["elasticsearch"]] = starting.url
        os.environ["BOLE_TEST_ELASTICSEARCH_CA_FILE"] = str(starting.ca_file)


def search_server():
    """For tests that are too slow to run on both."""
    return "opensearch" if "elasticsearch" in missing() else "elasticsearch"


def how_to_get(part):
    return f"install it, or set {'ELASTICSEARCH_HOME' if part == 'elasticsearch' else VARIABLES[part]}"


def missing():
    return {part for part, variable in VARIABLES.items() if not os.environ.get(variable)}


def _chromium(_stack):
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def _postgresql(stack):
    return PostgreSQL(stack).url if PostgreSQL.find() else None


def _opensearch(stack):
    if not OpenSearch.find():
        return None
    node = OpenSearch(stack)
    node.await_health()
    return node.url
