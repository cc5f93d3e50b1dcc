"""A document declares no language worth trusting, so its script and commonest words decide."""

import re

HAN = re.compile("[\u4e00-\u9fff]")
KANA = re.compile("[\u3040-\u30ff]")
HANGUL = re.compile("[\uac00-\ud7af]")
ENGLISH = re.compile(r"\b(?:the|and|of|with|for|from|university|education|experience)\b", re.IGNORECASE)


def guess_language(text: str) -> str | None:
    sample = text[:5000]
    han, kana, hangul = (len(script.findall(sample)) for script in (HAN, KANA, HANGUL))
    if han + kana + hangul > 0.1 * len(sample):
        return "ko" if hangul > han else "ja" if kana > 0.2 * han else "zh"
    return "en" if len(ENGLISH.findall(sample)) > 0.02 * len(sample.split()) else None
