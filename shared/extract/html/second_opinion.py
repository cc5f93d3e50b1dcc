"""What readability-lxml takes for the article. It costs more than all else, so it is seldom asked."""

import numpy as np

from shared.extract.html.filter import flatten
from shared.extract.html.layout import Floats
from shared.extract.html.page import FlatPage
from shared.extract.html.parse import parse

_LONGEST_MARKUP = 600_000  # its cost grows faster than a page does
_MOST_BOXES = 600


def second_opinion(page: FlatPage, markup: bytes) -> Floats | None:
    """For each line, 1 if it is in readability's article and 0 if not. None if it has no opinion."""
    if len(markup) > _LONGEST_MARKUP or len(page.boxes) > _MOST_BOXES:
        return None
    from readability.readability import Document, Unparseable

    try:
        article = Document(markup.decode()).summary()
    except Unparseable:
        return None
    texts = {line.text for line in flatten(parse(article.encode())).lines}
    opinion = np.array([line.text in texts for line in page.lines], float)
    return opinion if opinion.any() else None
