"""What the spider did, and the rules for each site."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Table, Text

from shared.store.tables.columns import metadata, owner, required

site_rules = Table(
    "site_rules",
    metadata,
    Column("site", Text, primary_key=True),  # a host; without a port, all that lies under it too
    required("blocked", Boolean, False),
    required("trusted", Boolean, False),
    Column("delay", Double),
    Column("render", Boolean),  # always or never; null leaves it to the setting
)

crawl_history = Table(
    "crawl_history",
    metadata,
    owner("topic_id", "topics.id", primary_key=True),
    Column("span", Integer, primary_key=True),  # in seconds: a minute or an hour
    Column("start", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),  # fetched or failed, by reason; or queue, by state
    Column("name", Text, primary_key=True),
    required("count", BigInteger),
)

found_sites = Table(
    "found_sites",  # by the last metasearch, which may be asked only so often
    metadata,
    owner("topic_id", "topics.id", primary_key=True),
    Column("url", Text, primary_key=True),
    required("title", Text),
    required("score", Double),
    required("results", Integer),
)
