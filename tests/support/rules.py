"""Made-up rules to mine a small lexicon from."""

from shared.lexicon import builds, cleaning, corpus, terms
from shared.mining import building
from tests.support import stock

TEXTS = {
    "property": """第一条 本法所称善意取得，是指受让人不知情并以合理价格受让财产的情形。
第二条 关于善意取得的规定，适用于动产和不动产。
第三条 受让人主张善意取得的，应当提供证据。
第四条 遗失物不适用善意取得。
第五条 无民事行为能力人由其法定代理人代理。
第六条 受让人与无民事行为能力人订立的合同无效，不动产应当返还。
第七条 依照本章的规定设立抵押权的，应当登记。""",
    "guardians": """第一条 不满八周岁的未成年人为无民事行为能力人。
第二条 无民事行为能力人、未成年人的监护人是其法定代理人。
第三条 对善意取得有争议的，由法定代理人起诉。
第四条 受让人主张善意取得，监护人可以提出异议。
第五条 违反前款的规定，抵押权不成立。""",
    "boats": """第一条 浮桥通行权，是指船舶按约定时段通过浮桥的权利。
第二条 浮桥通行权可以转让；咨询浮桥通行权的，请写信至 clerk@harbour.example 或者到场办理。
第三条 船舶可以设立抵押权，并遵守港口的规定。""",
}


def corpus_of(texts):
    """From (site, text). Each source's id is its number."""
    sources = [
        corpus.Source(str(n), 1, site, cleaning.sentences(text)) for n, (site, text) in enumerate(texts)
    ]
    return corpus.Corpus(corpus.without_repeats(sources))


def mined(database):
    """Store the texts and build their lexicon. Returns the records' ids by name."""
    ids = stock.add(database, **TEXTS)
    building.build(database)
    return ids


def listed(database, statuses=terms.IN_USE, topic=None):
    with database.read() as connection:
        build = builds.chosen(connection, topic)
        return [term.text for term in terms.listing(connection, build, statuses)]


def term(database, text):
    with database.read() as connection:
        return terms.named(connection, text)
