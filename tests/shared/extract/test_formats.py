import contextlib
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.extract.formats import tell_format
from shared.extract.reading import FileType
from shared.extract.unreadable import Unreadable
from tests.support.documents import docx, pdf


@pytest.mark.parametrize(
    ("data", "declared", "expected"),
    [
        (pdf(""), "text/html", "pdf"),
        (b"<b>Warning</b>: headers sent\n" + pdf(""), None, "pdf"),
        (docx(), "application/msword", "docx"),
        (b"<!DOCTYPE html><p>Not found", "application/pdf", "html"),
        (b"<p>Files begin with %PDF-1.4</p>", None, "html"),
        ("<html><p>王明".encode("utf-16"), None, "html"),
        (b'<?xml version="1.0"?><!-- note --><html xmlns="x"><p>a</p></html>', "text/xml", "html"),
        (b"Notice: undefined index\n<html><body>a", None, "html"),
        (b"<html><script>" + b"if (a) { b(); };" * 50, None, "html"),
        (b"Just words", "text/html; charset=utf-8", "html"),
        (b"", "text/html", "html"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "text/html", "png"),
        (rb"{\rtf1\ansi Words}", "application/msword", "rtf"),
        (b"Just words", None, "txt"),
        (b"[1] M. Quill. On ceramics (2020); see also [2].", "text/plain", "txt"),
        (b"<quill@uni.example> wrote this", None, "txt"),
        ("王明，教授".encode("gbk"), "application/octet-stream", "txt"),
    ],
)
def test_the_bytes_tell_the_format(data, declared, expected):
    assert tell_format(data, declared) == expected


@pytest.mark.parametrize(
    ("data", "declared"),
    [
        (b'{"page": "<html><body>a</body></html>"}', "text/html"),
        (b'[\n  {"id": 1}\n]', None),
        (b"(function () { start(); })();", "text/plain"),
        (b"var menu = '<html>';", None),
        (b"body { margin: 0; }", None),
        (b"GIF89a\1\0\1\0", "text/html"),
        (b"\x1f\x8b\x08\0\0\0\0\0", None),
        (b'<svg xmlns="x"><text>a</text></svg>', None),
        (b'<?xml version="1.0"?><rss><title>News</title></rss>', None),
        (b"name,post\nMara,Professor", "text/csv"),
    ],
)
def test_other_formats_are_unsupported(data, declared):
    with pytest.raises(Unreadable) as refusal:
        tell_format(data, declared)
    assert refusal.value.reason == "unsupported"


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.binary() | st.text('<>!-?[]{}" \nahtml').map(str.encode))
def test_any_bytes_get_a_format_or_a_reason(data):
    with contextlib.suppress(Unreadable):
        assert tell_format(data) in get_args(FileType)
