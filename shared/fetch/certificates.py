"""Completes the chain of a server that leaves out its intermediate certificates, as browsers do."""

import contextlib
import ssl
from collections.abc import Callable, Iterable, Iterator

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID

from shared.fetch import urls
from shared.fetch.failure import FetchFailure

MOST_FETCHES = 4
_MALFORMED = (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion, x509.DuplicateExtension)
_FORMATS: tuple[Callable[[bytes], list[x509.Certificate]], ...] = (
    lambda data: [x509.load_der_x509_certificate(data)],
    x509.load_pem_x509_certificates,
    pkcs7.load_der_pkcs7_certificates,
)


def complete_chain(context: ssl.SSLContext, leaf: bytes, fetch: Callable[[str], bytes]) -> bool:
    """Give the context the intermediates that lead from `leaf` to an authority that it trusts already.

    Nothing else is ever added: a server can name any certificate, a root of its own too.
    Raises FetchFailure if one that is named can't be had.
    """
    trusted, chain = context.get_ca_certs(binary_form=True), _parsed(leaf)
    at_hand: list[x509.Certificate] = []
    with contextlib.suppress(*_MALFORMED, x509.ExtensionNotFound):
        while 0 < len(chain) <= MOST_FETCHES:
            name = chain[-1].issuer.public_bytes()
            if _issuer_of(chain[-1], (each for root in trusted if name in root for each in _parsed(root))):
                if intermediates := b"".join(each.public_bytes(Encoding.DER) for each in chain[1:]):
                    context.load_verify_locations(cadata=intermediates)
                return True
            if not _issuer_of(chain[-1], at_hand):
                at_hand = list(_named_issuers(chain[-1], fetch))
            issuer = _issuer_of(chain[-1], at_hand)
            if not issuer or not issuer.extensions.get_extension_for_class(x509.BasicConstraints).value.ca:
                break
            chain.append(issuer)
    return False


def _named_issuers(
    certificate: x509.Certificate, fetch: Callable[[str], bytes]
) -> Iterator[x509.Certificate]:
    access = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    named = (
        urls.normalise(str(each.access_location.value))
        for each in access
        if each.access_method == AuthorityInformationAccessOID.CA_ISSUERS
    )
    if url := next(filter(None, named), None):
        try:
            yield from _parsed(fetch(url))
        except FetchFailure as failure:
            raise FetchFailure("tls_intermediate", url) from failure


def _issuer_of(
    certificate: x509.Certificate, candidates: Iterable[x509.Certificate]
) -> x509.Certificate | None:
    for candidate in candidates:
        with contextlib.suppress(InvalidSignature, *_MALFORMED):
            certificate.verify_directly_issued_by(candidate)
            return candidate
    return None


def _parsed(data: bytes) -> list[x509.Certificate]:
    for parse in _FORMATS:
        with contextlib.suppress(*_MALFORMED):
            return parse(data)
    return []
