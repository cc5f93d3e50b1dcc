from shared.search.snippets import marked, snippet


def bracketed(shown):
    return "".join(f"[{piece}]" if is_marked else piece for piece, is_marked in shown.pieces())


def test_marks_follow_script_width_and_inflection_but_not_parts_of_words():
    shown = marked(
        "ＩＥＥＥ 的網絡: studies, not students; C++ not C", ["ieee", "网络", "study", "c++", "tud"]
    )
    assert bracketed(shown) == "[ＩＥＥＥ] 的[網絡]: [studies], not students; [C++] not C"


def test_a_snippet_shows_where_the_words_meet():
    text = "A list comes first. " + "Other things. " * 80 + "List comprehensions are short. " + "More. " * 80
    words = ["list", "comprehension"]
    assert bracketed(snippet(text, words, words)[0]).startswith("[List comprehensions] are short.")


def test_what_was_typed_is_shown_rather_than_a_translation():
    text = "A firewall. " + "Other things. " * 80 + "防火墙过滤数据包。"
    assert bracketed(snippet(text, ["防火墙", "firewall"], ["防火墙"])[0]) == "[防火墙]过滤数据包。"


def test_padded_characters_are_marked():
    assert bracketed(marked("隨著 曾\u3000偉 李娜", ["曾伟"])) == "隨著 [曾\u3000偉] 李娜"
    assert bracketed(marked("隨著", ["随着"])) == "[隨著]"


def test_a_mask_stays_whole_and_no_bullet_is_left_over():
    for length in range(95, 112):
        text = "海带" + "长" * length + "\n•••\n• 藻类" + "长" * 200
        assert snippet(text, ["海带"], ["海带"])[0].text.count("•") in (0, 3)


def test_headings_and_items_are_kept_apart():
    shown, _ = snippet("Kelp\nIt grows.\n\nUses\n• food\n• soap", ["kelp"], ["kelp"])
    assert shown.text == "Kelp · It grows. Uses · food · soap"
