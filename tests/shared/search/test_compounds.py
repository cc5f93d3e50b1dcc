from shared.search.searcher import search


def test_a_compound_is_found_solid_and_in_parts_and_as_typed_first(stocked, keys):
    stocked(dotted="Servers in Node.js", solid="NodeJS tools", model="GPT-4 writes", apart="js on each node")
    assert keys("nodejs") == ["solid", "dotted"]
    assert keys("solid nodejs")[0] == "solid" and keys("nodejs servers")[0] == "dotted"
    assert sorted(keys("Node.js")) == ["apart", "dotted", "solid"] and keys("Node.js")[0] == "dotted"
    assert keys("gpt4") == ["model"]
    assert keys("nodejs", expand=False) == keys('"nodejs"') == ["solid"]


def test_the_other_form_is_named_and_marked(index, stocked):
    stocked(one="Servers in Node.js")
    found = search(index, "nodejs")
    assert (found.also_searched, found.did_you_mean) == ({"nodejs": ["node js"]}, None)
    assert [piece for piece, is_marked in found.hits[0].snippet.pieces() if is_marked] == ["Node.js"]


def test_an_ordinary_word_is_not_cut(stocked, keys):
    stocked(one="A car, pet food and no table")
    assert keys("carpet") == keys("notable") == []
