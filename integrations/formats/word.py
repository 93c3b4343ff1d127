"""A Word file as Markdown, with its tables, links, footnotes and endnotes."""

import io
import zipfile

from integrations.errors import InputError
from integrations.files import MAX_TEXT_BYTES
from integrations.formats import markup

NOTE_MARKS = ".//sup[a[starts-with(@id, 'footnote-ref-') or starts-with(@id, 'endnote-ref-')]]"
LINKS_WITHIN = ".//a[not(@href) or starts-with(@href, '#')]"


def read_word(data: bytes, name: str) -> str:
    tree = markup.parse(_as_html(data, name))
    _write_out_notes(tree)
    for link in tree.xpath(LINKS_WITHIN):
        link.drop_tag()
    # Lines of one paragraph are joined again further on, where "Plot 12" above "300 apples" would read as 12 300.
    return markup.as_markdown(tree).replace("  \n", "\n\n")


def _as_html(data: bytes, name: str) -> str:
    import mammoth

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > 10 * MAX_TEXT_BYTES:
            raise InputError(f"{name} unpacks to over 50 MB of text; split it.")
        converted = mammoth.convert_to_html(
            io.BytesIO(data), convert_image=lambda image: [], include_embedded_style_map=False
        )
        return str(converted.value)
    except InputError:
        raise
    except Exception as error:  # mammoth lets every parser's own error through
        raise InputError(f"{name} is damaged or not a Word file; save it again as .docx.") from error


def _write_out_notes(tree: markup.Element) -> None:
    """As Markdown's footnotes. mammoth lists them at the end, each with a link back to its mark."""
    notes = {f"#{item.get('id')}": item for item in tree.xpath("./ol/li[@id]")}
    for link_back in tree.xpath("./ol/li[@id]//a[contains(@href, 'note-ref-')]"):
        link_back.drop_tree()
    for mark in tree.xpath(NOTE_MARKS):
        # Marks that stand side by side share one element, also with a power before them.
        for link in mark.findall("a[@id]")[::-1]:
            label = f"[^{link.text_content().strip('[]')}]"
            if (note := notes.get(link.get("href"))) is not None:
                note.tag = note.getparent().tag = "div"
                first = note[0] if len(note) else note
                first.text = f"{label}: {first.text or ''}"
            link.drop_tree()
            mark.tail = f"{label}{mark.tail or ''}"
