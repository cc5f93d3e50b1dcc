"""A TLS 1.2 server from before secure renegotiation (RFC 5746), which OpenSSL can no longer be made to play."""

import hashlib
import hmac

from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

VERSION, RSA_AES128_GCM = b"\3\3", b"\0\x9c"
CHANGE_CIPHER, HANDSHAKE, DATA = b"\x14", b"\x16", b"\x17"


def sized(body, width):
    return len(body).to_bytes(width) + body


def derived(secret, seed, length):
    out, link = b"", seed
    while len(out) < length:
        link = hmac.digest(secret, link, "sha256")
        out += hmac.digest(secret, link + seed, "sha256")
    return out[:length]


def answer_once(listener, certificate, key, reply):
    with listener.accept()[0] as connection, connection.makefile("rb") as stream:

        def receive():
            return stream.read(int.from_bytes(stream.read(5)[3:]))

        def send(kind, body):
            connection.sendall(kind + VERSION + sized(body, 2))

        def send_sealed(kind, number, body):
            count = number.to_bytes(8)
            header = count + kind + VERSION + len(body).to_bytes(2)
            send(kind, count + AESGCM(keys[16:32]).encrypt(keys[36:40] + count, body, header))

        hello, ours = receive(), bytes(32)
        theirs = hello[6:38]
        greeting = b"\2" + sized(VERSION + ours + b"\0" + RSA_AES128_GCM + b"\0", 3)  # with no extension
        greeting += b"\x0b" + sized(sized(sized(certificate, 3), 3), 3) + b"\x0e\0\0\0"
        send(HANDSHAKE, greeting)
        exchange, _change, sealed = receive(), receive(), receive()
        master = derived(key.decrypt(exchange[6:], PKCS1v15()), b"master secret" + theirs + ours, 48)
        keys = derived(master, b"key expansion" + ours + theirs, 40)
        header = bytes(8) + HANDSHAKE + VERSION + b"\0\x10"
        finished = AESGCM(keys[:16]).decrypt(keys[32:36] + sealed[:8], sealed[8:], header)
        said = hashlib.sha256(hello + greeting + exchange + finished).digest()
        send(CHANGE_CIPHER, b"\1")
        send_sealed(HANDSHAKE, 0, b"\x14" + sized(derived(master, b"server finished" + said, 12), 3))
        receive()
        send_sealed(DATA, 1, reply)
