"""A certificate authority of the kind that Elasticsearch made before 2025."""

from datetime import UTC, datetime, timedelta

import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization


def authority_without_key_usage():
    usual = trustme.CA()
    key_pem = usual.private_key_pem.bytes()
    key = serialization.load_pem_private_key(key_pem, None)
    model, now = x509.load_pem_x509_certificate(usual.cert_pem.bytes()), datetime.now(UTC)
    certificate = x509.CertificateBuilder(
        issuer_name=model.issuer,
        subject_name=model.subject,
        public_key=key.public_key(),
        serial_number=model.serial_number,
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=30),
        extensions=[each for each in model.extensions if not isinstance(each.value, x509.KeyUsage)],
    ).sign(key, hashes.SHA256())
    return trustme.CA.from_pem(certificate.public_bytes(serialization.Encoding.PEM), key_pem)
