"""What one page or file may cost."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    max_bytes: int = 20 * MEGABYTE
    max_pages: int = 500  # of a PDF
    max_scanned_pages: int = 100  # of one file, that the OCR reads
    seconds: float = 30.0
    memory_mb: int = 1024  # of one worker process
