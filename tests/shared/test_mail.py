import socket
import threading

import pytest

from shared import mail
from shared.settings import Settings
from tests.support.mailbox import Mailbox
from tests.support.ports import free_port
from tests.support.secure_mailbox import LOGIN, SecureMailbox

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.fixture
def running(request):
    def start(mailbox):
        mailbox.start()
        request.addfinalizer(mailbox.stop)
        return mailbox

    return start


@pytest.fixture
def send(tmp_path):
    def send(recipients=("ops@bole.example",), subject="Hello", **settings):
        mail.send(Settings(home=tmp_path, **settings), recipients, subject, "正文\n.\nFrom here")

    return send


@pytest.mark.parametrize("implicit", [True, False])
def test_chinese_arrives_over_tls_from_the_login(running, send, tmp_path, implicit):
    mailbox = running(SecureMailbox(tmp_path, implicit=implicit))
    subject = "【伯乐】告警：" + "搜索引擎不可用 search 进程" * 5
    send(["值班 张三 <ops@bole.example>"], subject, **mailbox.settings)
    (message,) = mailbox
    assert message["Subject"] == subject and message["To"].addresses[0].display_name == "值班 张三"
    assert mailbox.senders == [LOGIN] and message["From"].addresses[0].addr_spec == LOGIN
    assert message.get_content().splitlines() == ["正文", ".", "From here"]


def test_a_subject_cannot_add_a_header(running, send):
    mailbox = running(Mailbox())
    send(subject="Hi\r\nBcc: other@bole.example", smtp_url=mailbox.url, mail_from="伯乐 <bole@bole.example>")
    assert "Bcc" not in mailbox[0] and mailbox[0]["From"] == "伯乐 <bole@bole.example>"


@pytest.mark.parametrize(
    ("implicit", "change", "said"),
    [
        (True, lambda settings: {"ca_file": None}, "ca_file"),
        (False, lambda settings: {"ca_file": None}, "ca_file"),
        (
            True,
            lambda settings: {"smtp_url": settings["smtp_url"].replace("127.0.0.1", "localhost")},
            "host name",
        ),
        (
            False,
            lambda settings: {"smtp_url": settings["smtp_url"].replace("code", "word")},
            "authorisation code",
        ),
        (
            False,
            lambda settings: {"smtp_url": settings["smtp_url"].replace("smtp:", "smtps:")},
            "write smtp://",
        ),
        (
            True,
            lambda settings: {"smtp_url": settings["smtp_url"].replace("smtps:", "smtp:")},
            "write smtps://",
        ),
    ],
)
def test_a_failure_is_explained_and_nothing_is_sent(
    running, send, tmp_path, monkeypatch, implicit, change, said
):
    if said == "write smtps://":  # each side waits for the other to speak
        monkeypatch.setattr(mail, "SECONDS", 0.3)
    mailbox = running(SecureMailbox(tmp_path, implicit=implicit))
    with pytest.raises(mail.MailFailure, match=said) as failure:
        send(**mailbox.settings | change(mailbox.settings))
    assert not mailbox and "auth/" not in str(failure.value)


def test_a_password_never_travels_in_the_clear(running, send):
    mailbox = running(Mailbox())
    with pytest.raises(mail.MailFailure, match="no STARTTLS"):
        send(smtp_url=mailbox.url.replace("//", "//me:secret@"))
    assert not mailbox


@pytest.mark.parametrize(
    ("url", "port", "implicit", "sender"),
    [
        ("smtps://12345:code@smtp.mail.example", 465, True, "12345@mail.example"),
        ("smtp://me%40mail.example:code@smtp.mail.example:465", 465, True, "me@mail.example"),
        ("smtps://me@mail.example:code@smtp.mail.example:587", 587, False, "me@mail.example"),
        ("smtp://me@mail.example:code@smtp.mail.example", 587, False, "me@mail.example"),
    ],
)
def test_the_well_known_ports_decide_the_kind_of_tls(url, port, implicit, sender):
    server = mail._Server.at(url)
    assert (server.port, server.has_implicit_tls, server.own_address) == (port, implicit, sender)
    assert server.needs_tls


@pytest.mark.parametrize("goodbye", [b"", b"\0\0\0", b"451 go away\r\n"])
def test_a_server_that_takes_the_mail_and_hangs_up_rudely_has_it(send, goodbye):
    taken = []

    def serve():
        with listener.accept()[0] as peer, peer.makefile("rb") as lines:
            peer.sendall(b"220 hello\r\n")
            while lines.readline().upper() != b"DATA\r\n":
                peer.sendall(b"250 ok\r\n")
            peer.sendall(b"354 go on\r\n")
            taken.extend(iter(lines.readline, b".\r\n"))
            peer.sendall(b"250 queued\r\n" + goodbye)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        send(smtp_url=f"smtp://127.0.0.1:{listener.getsockname()[1]}")
    assert b"Subject: Hello\r\n" in taken


def test_a_refusal_in_gbk_and_a_hang_up_is_told_as_a_wrong_password(running, send, tmp_path):
    class Curt(SecureMailbox):
        async def handle_AUTH(self, server, _session, _envelope, _arguments):
            server.transport.write("535 登录失败，请使用授权码\r\n".encode("gbk"))
            server.transport.close()

    with pytest.raises(mail.MailFailure, match=r"535 登录失败，请使用授权码.*authorisation code"):
        send(**running(Curt(tmp_path, implicit=True)).settings)


@pytest.mark.parametrize(
    ("host", "name"),
    [("desk", "[127.0.0.1]"), ("办公室.local", "[127.0.0.1]"), ("a.bole.example", "a.bole.example")],
)
def test_the_greeting_and_a_long_link_are_as_servers_want_them(running, tmp_path, monkeypatch, host, name):
    class Raw(Mailbox):
        async def handle_DATA(self, _server, session, envelope):
            self.append((session.host_name, envelope.content))
            return "250 OK"

    mailbox, link = running(Raw()), f"<https://bole.example/stop/{'0123456789' * 12}>"
    monkeypatch.setattr(socket, "gethostname", lambda: host)
    settings = Settings(home=tmp_path, smtp_url=mailbox.url)
    mail.send(settings, ["ops@bole.example"], "新结果", "正文", headers={"List-Unsubscribe": link})
    assert mailbox[0][0] == name and f"\r\nList-Unsubscribe: {link}\r\n".encode() in mailbox[0][1]


def test_the_test_mail_arrives_or_says_why_not(bole, running):
    assert "smtp_url" in bole.run("monitor", "--test-mail", status=1).stderr
    bole.set(smtp_url=f"smtp://127.0.0.1:{free_port()}", alert_to="ops@bole.example")
    assert "nothing listens there" in bole.run("monitor", "--test-mail", status=1).stderr
    mailbox = running(Mailbox())
    bole.set(smtp_url=mailbox.url, language="zh")
    bole.run("monitor", "--test-mail")
    assert [message["Subject"] for message in mailbox] == ["【伯乐】测试邮件"]
