from shared.text import dictionary, glosses


def test_definitions_are_boiled_down_to_terms():
    senses = "to donate money/virtual private network (VPN)/CL:個|个[ge4]/surname Li"
    assert list(glosses.terms_of(senses)) == ["donate money", "virtual private network", "VPN"]


def test_words_are_looked_up_both_ways(tmp_path):
    lexicon = dictionary.load(tmp_path)
    assert lexicon.english("电池")[0] == "battery" and lexicon.chinese("batteries")[0] == "电池"
    assert "宇宙" not in lexicon.chinese("university") and lexicon.english("池电") == []


def test_every_line_is_found_wherever_its_block_ends(monkeypatch):
    monkeypatch.setattr(dictionary, "_BLOCK", 16)
    entries = {"电" * (1 + n % 3) + "池" * (n // 3): ["cell"] * (1 + n % 7) for n in range(30)}
    lines = sorted("\t".join([word, *terms]).encode() + b"\n" for word, terms in entries.items())
    lexicon = dictionary.Dictionary(b"".join(lines))
    assert {word: lexicon.english(word) for word in entries} == entries
    assert lexicon.english("一") == lexicon.english("池") == lexicon.english("龟") == []


def test_a_damaged_cache_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setattr(dictionary, "_derive", lambda: b"first\n")
    dictionary.cached_lines(tmp_path)
    monkeypatch.setattr(dictionary, "_derive", lambda: b"second\n")
    assert dictionary.cached_lines(tmp_path) == b"first\n"
    (tmp_path / "dictionary.cache").write_bytes(b"fir")
    assert dictionary.cached_lines(tmp_path) == b"second\n"
