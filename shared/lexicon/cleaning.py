"""Turns a record's text into sentences that are fit to learn from."""

import html
import re

from shared.lexicon.characters import commonest_characters
from shared.text import pinyin
from shared.text.fold import fold
from shared.text.words import HAN, HAN_RUN

MAX_SENTENCE = 1000  # characters; what runs on for longer is cut at a comma or a space
_MOST_RARE = 0.3  # of a line's Chinese characters; text read in the wrong encoding has about half

_MARKUP = re.compile(
    r"<!--.{0,500}?-->|</?[a-z][a-z0-9:]{0,15}(?:\s[^<>\n]{0,500})?/?>"
    r"|\[/?(?:b|i|u|url|img|color|size|font|quote|align)(?:=[^\]\n]{0,200})?\]"
    r"|\{\{[^{}\n]{0,200}\}\}|\$\{[^{}\n]{0,200}\}|\*\*|^#{1,6} |\[(?:\d{1,3}|edit|编辑)\]"
    r"|[\u00ad\u200b-\u200f\u2060\ufeff]",
    re.IGNORECASE | re.MULTILINE,
)
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\([^()\s]{0,500}[/.][^()\s]{0,500}\)")
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CODE = re.compile(
    r"\{[^{}]{0,200}[a-z\"]\s?:[^{}]{0,200}[;}]|\bfunction ?\w{0,40}\([\w, ]{0,80}\) ?\{"
    r"|\b(?:var|let|const) \w+ ?=|\b(?:document|window)\.\w+[.(]"
)
_GARBLED = re.compile("\ufffd|锟斤拷|烫烫烫|屯屯屯|â€|Ã[\x80-\xbf]|[ä-é][\x80-\xbf\u0152-\u2122]{2}|[?□]{4}")

_TONED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜńňǹ"
_LETTER = f"[a-zɑɡü{_TONED}\u0300-\u030c]"
_GLOSS = re.compile(
    rf"(?<=[{HAN}])(?: ?[(（\[【] ?(?P<bracketed>{_LETTER}(?:{_LETTER}|[ '1-5]){{0,60}})[)）\]】]"
    rf"|(?P<bare>[a-z]{{0,4}}[{_TONED}][a-z]{{0,3}})(?!{_LETTER})|[(（][\u3105-\u312fˉˊˇˋ˙ ]{{1,40}}[)）])",
    re.IGNORECASE,
)
_TONE = re.compile(f"[{_TONED}\u0300-\u030c]")
_SYLLABLE = re.compile("(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouv]{1,3}(?:ng?|r)?")
_SENTENCE_END = re.compile(
    r"(?<=[。！？])(?![”’」』）)。！？])|(?<=[。！？][”」])|(?<=[a-z)\d]{3}[.!?])(?<!Prof\.) +(?=[A-Z“\"])"
    r"|(?<= \.) "
)
_CHUNK = re.compile(rf".{{1,{MAX_SENTENCE}}}(?:$|(?<=[，；,; ]))|.{{{MAX_SENTENCE}}}")


def sentences(text: str) -> list[str]:
    """As they were written, less markup, code, garbled lines and pronunciation glosses."""
    text = _MARKUP.sub("", html.unescape(_MARKDOWN_LINK.sub(r"\1", text)))
    text = _GLOSS.sub(_unless_gloss, _ADDRESS.sub("…", text))
    text = _LIGATURE.sub(lambda joined: fold(joined[0]), text)
    found: list[str] = []
    for line in text.split("\n"):
        if not _is_garbled(line) and not _CODE.search(line):
            for sentence in _SENTENCE_END.split(" ".join(line.split())):
                found += [sentence] if len(sentence) <= MAX_SENTENCE else _CHUNK.findall(sentence)
    return [each.strip() for each in found if any(map(str.isalpha, each))]


def _unless_gloss(match: re.Match[str]) -> str:
    """业(yè) and 业(ye) are glossed; 组织(WTO) and 咖啡馆(café) are not."""
    if not (written := match["bracketed"] or match["bare"]):
        return ""
    letters = re.sub("[^a-z]", "", fold(written).replace("ɑ", "a").replace("ɡ", "g")).replace("v", "u")
    if _TONE.search(written) and _SYLLABLE.fullmatch(letters):
        return ""
    for character in reversed(match.string[max(0, match.start() - 12) : match.start()]):
        readings = [each.replace("v", "u") for each in pinyin.readings(character)]
        fitting = max(filter(letters.endswith, readings), key=len, default="")
        letters = letters.removesuffix(fitting)
        if not fitting or not letters:
            break
    return match[0] if letters or written.isupper() else ""


def _is_garbled(line: str) -> bool:
    if _GARBLED.search(line):
        return True
    characters = set("".join(HAN_RUN.findall(line)))
    rare = characters - commonest_characters()
    if len(characters) < 6 or len(rare) <= _MOST_RARE * len(characters):
        return False
    return sum(fold(each) not in commonest_characters() for each in rare) > _MOST_RARE * len(characters)
