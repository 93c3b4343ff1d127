"""The text of a PDF."""

import threading

from integrations.errors import InputError

# PDFium must not be used from two threads at once.
_lock = threading.Lock()


def read_pdf(data: bytes, name: str) -> tuple[str, str]:
    """Its title and its text."""
    import pypdfium2

    try:
        with _lock, pypdfium2.PdfDocument(data) as pdf:
            text = "\n\n".join(page.get_textpage().get_text_bounded() for page in pdf)
            return pdf.get_metadata_value("Title"), text.replace("\r\n", "\n").replace("\x02", "")
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name} is damaged or needs a password; save it again without one.") from error
