from frontend.record_view import career


def test_the_present_post_is_not_repeated_beside_its_dated_entry():
    present = {"title": "教授", "organization": "青岚大学材料学院"}
    dated = {"title": "教授", "organization": "青岚大学", "start": "2013.09"}
    assert [step.period for step in career(present | {"positions": [present, dated]})] == ["2013.09 –"]
