from email.message import EmailMessage

from shared.extract.limits import Limits
from shared.extract.pipeline import read_content
from shared.extract.reading import ALL_OF_LINKS


def test_a_web_archive_saved_as_a_word_file_is_read_as_its_page():
    archive = EmailMessage()
    archive["Subject"] = "CV"
    archive.set_content("<html><body><p>王明，教授</p></body></html>", "html", "gbk", "base64")
    archive.add_related(b"GIF89a", "image", "gif")
    content = read_content(archive.as_bytes(), "", "application/msword", ALL_OF_LINKS, Limits())
    assert (content.file_type, content.text) == ("html", "王明，教授")
