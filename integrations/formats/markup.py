"""HTML whose meaning would change if its tags were simply dropped, rewritten so that it does not."""

import re
from typing import Any

# An lxml element. lxml comes without types.
Element = Any

STRUCK_OUT = ".//del | .//s | .//strike | .//*[contains(@style, 'line-through')]"
SHOWN_TEXT = "//body//text()[not(parent::script or parent::style)]"
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡]+)[\])]?")
BLOCKS = (
    "p", "br", "hr", "div", "section", "blockquote", "figure", "figcaption", "details", "summary", "ul", "ol", "li",
    "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "table", "caption", "thead", "tbody", "tfoot", "tr",
    "td", "th",
)  # fmt: skip
# A table with more than this, and most of the page, in one cell only lays the page out.
LONGEST_CELL = 1500


def parse(html: str) -> Element:
    import lxml.html  # type: ignore[import-untyped]

    parser = lxml.html.HTMLParser(remove_comments=True)
    return lxml.html.document_fromstring(f"<html><body>{UNPRINTABLE.sub(' ', html)}</body></html>", parser).body


def as_html(tree: Element) -> str:
    import lxml.html

    return str(lxml.html.tostring(tree, encoding="unicode"))


def as_markdown(tree: Element) -> str:
    """To be read and not rendered, so nothing is escaped."""
    from markdownify import markdownify

    keep_meaning(tree)
    text = markdownify(
        as_html(tree),
        strip=["img", "b", "strong", "i", "em"],
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
    )
    return text.strip()


def keep_meaning(tree: Element) -> None:
    # lxml reads control characters, and then refuses any change to a text that has one.
    for text in filter(UNPRINTABLE.search, tree.xpath(".//text()")):
        _set_text(text, UNPRINTABLE.sub(" ", text))
    for element in tree.xpath(STRUCK_OUT):
        element.drop_tree()
    for element in tree.xpath(".//ins[normalize-space()]"):
        element.drop_tag()
    # The innermost first, since a mark may be a link around a raised number.
    for mark in reversed(list(filter(_is_a_note_mark, tree.iter("sup", "a")))):
        replace_with_text(mark, " " if (mark.tail or "")[:1].isalnum() else "")
    for top in tree.xpath(".//sup[following-sibling::*[1][self::sub]]"):
        if top.tail in ("/", "⁄"):  # a fraction, as in 3 1/2
            replace_with_text(top, f" {top.text_content()}")
    for element in reversed(list(tree.iter("sup", "sub"))):
        replace_with_text(element, _raised(element) if element.tag == "sup" else _lowered(element))
    for table in list(tree.iter("table")):
        # One within a cell of data is gone by now.
        if table.getparent() is not None:
            _simplify_table(table)


def replace_with_text(element: Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text
    element.drop_tag()


def _set_text(old: Any, new: str) -> None:
    """`old` is a text that XPath found, which knows where it stands."""
    setattr(old.getparent(), "tail" if old.is_tail else "text", new)


def _is_a_note_mark(element: Element) -> bool:
    text = element.text_content().strip()
    if element.get("role") == "doc-noteref":
        return True
    if element.tag == "a":
        is_attached = bool(_character_before(element).strip())
        return "#" in element.get("href", "") and is_attached and bool(NOTE_MARK.fullmatch(text))
    links = element.xpath(".//a/@href | parent::a[normalize-space() = $text]/@href", text=text)
    is_named = re.search("footnote|reference|citation", element.get("class", ""))
    is_linked = any("#" in link or NOTE_MARK.fullmatch(text) for link in links)
    return bool(is_named or is_linked or text.startswith("["))


def _raised(element: Element) -> str:
    text = str(element.text_content())
    power = text.strip()
    is_an_ending = power.isalpha() and len(power) > 1
    if is_an_ending or not re.search(r"\w", power):
        return text
    written = f"^{power}" if re.fullmatch(r"[-−–+]?[\w.]+", power) else f"^({power})"
    runs_on = text[-1].isspace() or (element.tail or "")[:1].isalnum()
    return f"{written} " if runs_on else written


def _lowered(element: Element) -> str:
    """CO2 reads well as it is. Only digits must not run together."""
    text = str(element.text_content())
    before = "_" if _character_before(element).isdigit() else ""
    after = " " if (element.tail or "")[:1].isdigit() else ""
    return f"{before}{text}{after}"


def _character_before(element: Element) -> str:
    return str(element.xpath("string(preceding-sibling::node()[1])"))[-1:]


def _simplify_table(table: Element) -> None:
    cells = table.xpath("./tr/td | ./tr/th | ./*/tr/td | ./*/tr/th")
    longest = max((cell.xpath("string-length(normalize-space())") for cell in cells), default=0)
    is_layout = longest > LONGEST_CELL and longest > sum(len(text.strip()) for text in table.xpath(SHOWN_TEXT)) / 2
    for cell in cells:
        if not is_layout and cell.find(".//pre") is None:
            _put_on_one_line(cell)
            continue
        # trafilatura reads a paragraph in a cell, and drops these.
        for block in cell.xpath("(. | .//div)/*[self::ul or self::ol or self::dl or self::blockquote]"):
            _put_on_one_line(block)
            block.tag = "p"


def _put_on_one_line(cell: Element) -> None:
    """With a mark between its parts, since "12" above "300" is not 12 300."""
    import lxml.etree  # type: ignore[import-untyped]

    last_character, is_a_new_part = "", False
    for event, element in lxml.etree.iterwalk(cell, events=("start", "end")):
        is_a_new_part = is_a_new_part or element.tag in BLOCKS
        side = "text" if event == "start" else "tail"
        text = getattr(element, side) or ""
        if not text.strip() or (element is cell and side == "tail"):
            continue
        if is_a_new_part and last_character:
            mark = " " if last_character in ".!?:;," else "; "
            setattr(element, side, mark + text.lstrip())
        last_character, is_a_new_part = text.rstrip()[-1], False
    for block in list(cell.iterdescendants(*BLOCKS)):
        block.drop_tag()
