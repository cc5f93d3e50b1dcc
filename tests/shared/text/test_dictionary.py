from shared.text import dictionary, glosses


def test_definitions_are_boiled_down_to_terms():
    senses = "to donate money/virtual private network (VPN)/CL:個|个[ge4]/surname Li"
    assert list(glosses.terms_of(senses)) == ["donate money", "virtual private network", "VPN"]


def test_words_are_looked_up_both_ways(tmp_path):
    lexicon = dictionary.load(tmp_path)
    assert lexicon.english("电池")[0] == "battery" and lexicon.chinese("batteries")[0] == "电池"
    assert "宇宙" not in lexicon.chinese("university") and lexicon.english("池电") == []


def test_a_damaged_cache_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setattr(dictionary, "_derive", lambda: b"first\n")
    dictionary.cached_lines(tmp_path)
    monkeypatch.setattr(dictionary, "_derive", lambda: b"second\n")
    assert dictionary.cached_lines(tmp_path) == b"first\n"
    (tmp_path / "dictionary.cache").write_bytes(b"fir")
    assert dictionary.cached_lines(tmp_path) == b"second\n"
