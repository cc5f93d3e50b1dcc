"""Why a page or file gave no reading."""

from shared.errors import BoleError
from shared.i18n import N_, _

REASONS: dict[str, str] = {
    "encrypted": N_("The file is protected by a password."),
    "damaged": N_("The file is damaged or incomplete."),
    "image_only": N_("The file holds only pictures, and no text was read from them."),
    "garbled": N_("The file's fonts don't say which characters they draw."),
    "empty": N_("The file holds no text."),
    "unsupported": N_("This isn't HTML, PDF, Word, RTF, plain text, or a PNG, JPEG or TIFF picture."),
    "too_large": N_("The file is over the size limit, or would be once unpacked."),
    "too_many_pages": N_("The file has more pages than the limit."),
    "too_many_scans": N_("The file has more scanned pages than the limit (the ocr_pages setting)."),
    "too_deep": N_("The page's elements are nested deeper than the limit."),
    "too_slow": N_("Reading the file took longer than the time limit."),
    "out_of_memory": N_("Reading the file needed more memory than the limit."),
    "crashed": N_("The parser crashed on this file."),
}


class Unreadable(BoleError):
    """`reason` is a key of `REASONS`, fit for storing. The text is translated when it is shown."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return _(REASONS.get(self.reason, self.reason))
