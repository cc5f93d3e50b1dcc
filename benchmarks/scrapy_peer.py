"""What a user would assemble in Bole's place, for crawl_speed.py. It builds no index, and reads no people."""

from collections.abc import Iterator
from typing import Any, ClassVar

import jieba
from readability import Document
from scrapy import Spider
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.selector import Selector


class BodyText(Spider):
    name = "body_text"
    custom_settings: ClassVar = {
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "HTTPPROXY_ENABLED": False,
    }

    def __init__(self, seed: str) -> None:
        super().__init__()
        self.start_urls = [seed]
        self.allowed_domains = ["127.0.0.1"]
        self.extractor = LinkExtractor()

    def parse(self, response: HtmlResponse) -> Iterator[Any]:
        body = Selector(text=Document(response.text).summary()).xpath("string()").get("")
        yield {"url": response.url, "text": body, "words": jieba.lcut_for_search(body)}
        yield from response.follow_all(self.extractor.extract_links(response))
