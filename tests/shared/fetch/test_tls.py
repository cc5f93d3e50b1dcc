import socket
import ssl
import threading
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
import urllib3
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, pkcs7

from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import Fetcher
from tests.support.legacy_tls import answer_once

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


def issue(name, issuer=None, *, ca=True, issuer_at=None, days=9, key=KEY):
    subject, now = x509.Name.from_rfc4514_string(f"CN={name}"), datetime.now(UTC)
    builder = (
        x509.CertificateBuilder(
            issuer.subject if issuer else subject,
            subject,
            key.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=5),
            now + timedelta(days=days),
        )
        .add_extension(x509.BasicConstraints(ca, None), critical=True)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
    )
    if issuer_at:
        where = x509.AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_at)
        builder = builder.add_extension(
            x509.AuthorityInformationAccess([x509.AccessDescription(*where)]), False
        )
    return builder.sign(key, hashes.SHA256())


ROOT = issue("root")


@pytest.fixture
def serve(new_site, tmp_path):
    def serve(leaf, ciphers=None, key=KEY):
        file, tls = tmp_path / "site.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        file.write_bytes(leaf.public_bytes(Encoding.PEM) + secret)
        tls.load_cert_chain(file)
        if ciphers:
            tls.maximum_version = ssl.TLSVersion.TLSv1_2
            tls.set_ciphers(ciphers)
        site = new_site(tls=tls)
        site.pages["/"] = "secure"
        return site

    return serve


@pytest.fixture
def outcome(settings, tmp_path):
    (tmp_path / "ca.pem").write_bytes(ROOT.public_bytes(Encoding.PEM))

    def outcome(*granted):
        with Fetcher(settings.model_copy(update={"ca_file": tmp_path / "ca.pem"})) as fetcher:
            fetcher.guard.grant(granted)
            try:
                return fetcher.get(f"{granted[0]}/").body.decode()
            except FetchFailure as failure:
                assert ("ca_file" in str(failure)) == (
                    failure.reason in ("tls_authority", "tls_intermediate")
                )
                return failure.reason

    return outcome


@pytest.mark.parametrize("ciphers", ["AES256-GCM-SHA384", "AES128-SHA", "ECDHE-RSA-AES128-SHA"])
def test_older_ciphers_are_offered(serve, outcome, ciphers):
    assert outcome(serve(issue("site", ROOT, ca=False), ciphers).url) == "secure"


def test_a_server_whose_dhe_key_is_too_small_is_asked_again(serve, outcome, site, monkeypatch):
    """The refusal is simulated, since some systems' OpenSSL has no DHE."""
    verified, wrap = [], urllib3.connection.ssl_wrap_socket

    def handshake(**options):
        wrapped = wrap(**options)
        if (context := options["ssl_context"]).verify_mode == ssl.CERT_REQUIRED:
            verified.append(context)
            if context is verified[0]:
                wrapped.close()
                error = ssl.SSLError()
                error.reason = "DH_KEY_TOO_SMALL"
                raise error
        return wrapped

    monkeypatch.setattr("urllib3.connection.ssl_wrap_socket", handshake)
    middle = issue("middle", ROOT)
    site.pages["/ca.crt"] = 200, {}, middle.public_bytes(Encoding.DER)
    secure = serve(issue("site", middle, ca=False, issuer_at=f"{site.url}/ca.crt"))
    assert outcome(secure.url, site.url) == "secure" and len(verified) == 2


def test_a_server_without_secure_renegotiation_is_accepted(outcome):
    leaf, reply = issue("site", ROOT, ca=False), b"HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nold"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = listener, leaf.public_bytes(Encoding.DER), KEY, reply
        threading.Thread(target=answer_once, args=arguments, daemon=True).start()
        assert outcome(f"https://127.0.0.1:{listener.getsockname()[1]}") == "old"


def test_advice_fits_the_cause(serve, outcome, site):
    sound = serve(issue("site", ROOT, ca=False))
    assert outcome(f"https://localhost:{sound.port}") == "tls_name"
    assert outcome(serve(issue("site", ROOT, days=-1)).url) == "tls_date"
    assert outcome(serve(issue("site")).url) == "tls_authority"
    assert outcome(serve(issue("site", issue("stranger"))).url) == "tls_authority"
    assert outcome(f"https://127.0.0.1:{site.port}") == "tls_absent"


def test_missing_intermediates_are_fetched_through_the_guard(serve, outcome, site):
    upper = issue("upper", ROOT)
    lower = issue("lower", upper, issuer_at=f"{site.url}/upper.p7c")
    site.pages["/upper.p7c"] = 200, {}, pkcs7.serialize_certificates([upper], Encoding.DER)
    site.pages["/lower.crt"] = 200, {}, lower.public_bytes(Encoding.DER)
    secure = serve(issue("site", lower, ca=False, issuer_at=f"{site.url}/lower.crt"))
    assert outcome(secure.url) == "tls_intermediate" and not site.requests and not secure.requests
    assert outcome(secure.url, site.url) == "secure"


@pytest.mark.parametrize(
    "named",
    [issue("own", key=OTHER_KEY), issue("own", ROOT, key=OTHER_KEY), issue("own", ROOT, ca=False)],
    ids=["its own root", "a forgery", "no authority"],
)
def test_a_fetched_certificate_earns_no_trust_of_its_own(serve, outcome, site, named):
    key = KEY if named.public_key() == KEY.public_key() else OTHER_KEY
    site.pages["/ca.crt"] = 200, {}, named.public_bytes(Encoding.PEM)
    secure = serve(issue("site", named, ca=False, issuer_at=f"{site.url}/ca.crt", key=key), key=key)
    assert outcome(secure.url, site.url) == "tls_authority" and site.requests and not secure.requests
