import pytest

from shared.errors import BoleError
from shared.settings import load_settings


def test_the_environment_overrides_the_file(tmp_path, monkeypatch):
    (tmp_path / "bole.toml").write_text(
        'rate_limit = 5\ncrawl_delay = 2\nallow_private = ["10.0.0.0/8"]', "utf-8-sig"
    )
    monkeypatch.setenv("BOLE_RATE_LIMIT", "0")
    monkeypatch.setenv("BOLE_ALERT_TO", "a@ops.example, b@ops.example")
    settings = load_settings(tmp_path)
    assert (settings.rate_limit, settings.crawl_delay, settings.allow_private) == (0, 2, ["10.0.0.0/8"])
    assert settings.alert_to == ["a@ops.example", "b@ops.example"]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("rate_limt = 5", "unknown setting: rate_limt"),
        ("rate_limit = -1", "rate_limit .BOLE_RATE_LIMIT. is wrong"),
        ('smtp_url = "me:hunter2@mail.example"', "smtp://host:port"),
        ('smtp_url = "smtps://me:hunter2/x@mail.example"', "write / as %2F"),
        ('alert_to = ["ops"]', "must be an e-mail address"),
        ("probe_seconds = inf", "probe_seconds"),
        ("rate_limit: 5", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(tmp_path, written, said):
    (tmp_path / "bole.toml").write_text(written)
    with pytest.raises(BoleError, match=said) as raised:
        load_settings(tmp_path)
    assert "hunter2" not in str(raised.value)


def test_secrets_are_made_once_and_kept_private(tmp_path):
    settings = load_settings(tmp_path / "new")
    assert settings.secret("monitor") == settings.secret("monitor") != settings.secret("erasure")
    assert [path.stat().st_mode & 0o777 for path in (settings.home, settings.home / "erasure.key")] == [
        0o700,
        0o600,
    ]
