TABLE = "人选,单位,民族\n沈若兰,青岚大学,汉族\n,云川大学,汉族\n"


def test_a_table_goes_in_only_when_all_of_it_is_good_and_comes_out_again(bole, tmp_path):
    (tmp_path / "名单.csv").write_bytes(TABLE.encode("gbk"))
    command = "import", "名单.csv", "--column", "人选=姓名"
    refused = bole.run(*command, status=1).stderr
    assert "名单.csv, line 3: a person needs a name" in refused and "Nothing was imported" in refused
    foreseen = bole.run(*command, "--skip-bad", "--dry-run")
    assert "Organisation" in foreseen.stdout and "汉族" not in foreseen.stdout
    assert "1 records would be added" in foreseen.stderr
    done = bole.run(*command, "--skip-bad").stderr
    assert "1 records added" in done and "never stored: 民族" in done
    assert bole.search("青岚大学") == ["沈若兰"]
    bole.run("export", "--output", "out.xlsx")
    assert (tmp_path / "out.xlsx").read_bytes().startswith(b"PK")
    assert (
        "1 already there"
        in bole.run("import", "-", stdin=bole.run("export", "--format", "csv").stdout).stderr
    )


def test_mistakes_are_named(bole):
    assert "Can't read gone.csv" in bole.run("import", "gone.csv", status=1).stderr
    assert "--all needs --format jsonl" in bole.run("export", "--all", "--format", "csv", status=1).stderr
    assert "Can't write" in bole.run("export", "--output", "no/folder.csv", status=1).stderr


def test_a_refusal_of_people_without_names_says_which_column_to_name(bole, tmp_path):
    (tmp_path / "a.csv").write_text("人选,职称,单位,简介\n王明,教授,青岚大学,王明，男，教授\n")
    refused = bole.run("import", "a.csv", status=1).stderr
    assert "--column 人选=name" in refused and "--skip-bad" not in refused
