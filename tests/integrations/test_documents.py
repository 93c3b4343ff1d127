"""Reading a file must not change what it says."""

import io
import zipfile

import pytest

from integrations.documents import BadFrontMatter, from_bytes, from_markdown
from integrations.files import decode, unload_encodings

FILLER = "<p>The orchard society met on Tuesday to go through the harvest, and to plan the planting for spring.</p>" * 3
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def page(html):
    whole = f"<html><head><title>T</title></head><body><article>{FILLER}{html}{FILLER}</article></body></html>"
    return from_bytes(whole.encode(), "a.html", ".html").text


@pytest.mark.parametrize(
    ("html", "read"),
    [
        ("10<sup>6</sup> seeds", "10^6 seeds"),
        ("10<sup>−3</sup> m<sup>2</sup>", "10^−3 m^2"),
        ("2<sup>n+1</sup> or 2<sup>2<sup>3</sup></sup>", "2^(n+1) or 2^(2^3)"),
        ("the 1<sup>st</sup> Acme<sup>®</sup> press", "the 1st Acme® press"),
        ("3<sup>1</sup>/<sub>2</sub> tons", "3 1/2 tons"),
        ("CO<sub>2</sub>, 101<sub>2</sub> and log<sub>2</sub>8", "CO2, 101_2 and log2 8"),
        ('412<sup><a href="#fn3">3</a></sup> trees', "412 trees"),
        ('412<a href="#fn3"><sup>3</sup></a> trees', "412 trees"),
        ('412<a class="note" href="/post#fn3">3</a> trees', "412 trees"),
        ("412<sup>[3]</sup> trees", "412 trees"),
        ('412<sup class="footnote">3</sup> trees', "412 trees"),
        ('rule <a href="#rule-3">3</a> and 10<sup>6</sup>', "rule 3 and 10^6"),
        ("<del>40</del> <ins>25</ins> pears", "25 pears"),
        ('<s>40</s><span style="text-decoration: line-through">30</span>25 pears', "25 pears"),
        ("10<sup>6</sup> \x0b seeds", "10^6 seeds"),
    ],
)
def test_a_page_keeps_its_figures(html, read):
    assert f"They counted {read} in all." in " ".join(page(f"<p>They counted {html} in all.</p>").split())


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ("<ul><li>12 pears</li><li><b>300</b> apples</li></ul>", "12 pears; 300 apples"),
        ("<div><p>Plot 12</p></div>300 apples", "Plot 12; 300 apples"),
        ("Plot 12<br>300 apples", "Plot 12; 300 apples"),
        ("<table><tr><td>12</td><td><div>300</div></td></tr></table>", "12; 300"),
    ],
)
def test_what_is_nested_in_a_cell_stays_in_its_row(cell, read):
    text = page(f"<table><tr><th>Field</th><th>Crop</th></tr><tr><td>North</td><td>{cell}</td></tr></table>")
    assert f"| North | {read} |" in text


def test_a_page_that_is_laid_out_with_a_table_loses_nothing():
    crops = "<table><tr><td>North</td><td><ul><li>12 pears</li><li>300 apples</li></ul></td></tr></table>"
    text = page(f"<table><tr><td>{FILLER * 6}{crops}<ul><li>The last word.</li></ul></td></tr></table>")
    assert "12 pears; 300 apples" in text and "The last word." in text


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def note_mark(kind, number):
    return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'


def word(body, **notes):
    spaces = f'xmlns:w="{WORD}" xmlns:r="{RELATIONS}"'
    link = f'<Relationship Id="a" Type="{RELATIONS}/hyperlink" Target="https://a.example/plan" TargetMode="External"/>'
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
        archive.writestr(
            "word/_rels/document.xml.rels",
            f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{link}</Relationships>',
        )
        for kind, text in notes.items():
            note = f'<w:{kind} w:id="2"><w:p>{run(text)}</w:p></w:{kind}>'
            archive.writestr(f"word/{kind}s.xml", f"<w:{kind}s {spaces}>{note}</w:{kind}s>")
    return from_bytes(data.getvalue(), "a.docx", ".docx").text


def test_word_keeps_line_breaks_links_and_powers():
    link = f'<w:hyperlink r:id="a">{run("the plan")}</w:hyperlink>'
    power = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>6</w:t></w:r>'
    text = word(f"<w:p>{run('Plot 12')}<w:r><w:br/></w:r>{run('300 apples, ')}{link}{run(', 2*10')}{power}</w:p>")
    assert text == "Plot 12\n\n300 apples, [the plan](https://a.example/plan), 2*10^6"


def test_word_keeps_footnotes_and_endnotes():
    body = f"<w:p>{run('412')}{note_mark('footnote', 2)}{note_mark('endnote', 2)}{run(' trees')}</w:p>"
    text = word(body, footnote="Counted in May.", endnote="Not the pears.")
    assert text == "412[^1][^2] trees\n\n[^1]: Counted in May.\n\n[^2]: Not the pears."


def test_word_keeps_tables():
    rows = [[["Plot"], ["Crop"]], [["12"], ["300 apples", "5 pears"]]]
    cells = [["".join(f"<w:p>{run(line)}</w:p>" for line in cell) for cell in row] for row in rows]
    table = "".join(f"<w:tr><w:tc>{first}</w:tc><w:tc>{second}</w:tc></w:tr>" for first, second in cells)
    assert word(f"<w:tbl>{table}</w:tbl>") == "| Plot | Crop |\n| --- | --- |\n| 12 | 300 apples; 5 pears |"


def subtitles(*cues, ending=".vtt"):
    """A cue's id is what stands before a "|" in it."""
    blocks = ["WEBVTT\n"] if ending == ".vtt" else []
    for second, cue in enumerate(cues):
        name, _, text = cue.rpartition("|")
        blocks.append(f"{name}\n00:00:{second:02}.000 --> 00:00:{second + 1:02}.000\n{text}\n".lstrip())
    return from_bytes("\n".join(blocks).encode(), "a", ending).text


TWO_SPEAKERS = "[Transcript. Speakers: Host; Guest]\n\nHost: Salt & flour. Then water.\n\nGuest: I use 300"


def test_a_teams_transcript_keeps_its_speakers_and_nothing_else():
    cues = (
        "9f2c/12-0|<v Host>Salt &amp; flour.</v>",
        "9f2c/12-1|<v Host>Then\nwater.</v>\n\nNOTE checked",
        "9f2c/15-0|<v.loud Guest>I <i>use</i>\n300",
    )
    assert subtitles(*cues) == TWO_SPEAKERS


@pytest.mark.parametrize("second", ["Host: Then water.", "Then water."])
def test_speakers_may_be_named_before_a_colon(second):
    assert subtitles("1|Host: Salt & flour.", f"2|{second}", "3|Guest: I use 300", ending=".srt") == TWO_SPEAKERS


def test_a_colon_alone_makes_no_speaker():
    assert subtitles("Remember: salt.", "Then this: flour.", "Done.") == "Remember: salt. Then this: flour. Done."


def test_rolling_captions_come_out_once_and_a_real_repeat_twice():
    first = " \nwe<00:00:00.400><c> bake</c><00:00:00.800><c> bread</c>"
    cues = first, "we bake bread\n ", "we bake bread\non<00:00:02.500><c> Sundays</c>", "on Sundays\n "
    assert subtitles(*cues) == "we bake bread on Sundays"
    assert subtitles("No.", "No.", "Never.") == "No. No. Never."


@pytest.mark.parametrize("above", ["", "\n", "# T\n\n", "---\ntitle: T\n---\n\n", "+++\r\ntitle = 'T'\r\n+++\r\n"])
def test_a_body_keeps_the_spaces_at_both_ends(above):
    assert from_markdown(f"{above}    code\n\nA line.  \n\n", "T").text == "    code\n\nA line.  "


def test_an_article_gains_no_properties_and_its_front_matter_must_be_valid():
    assert from_markdown("---\nauthor: Me\n---\nText.", "a").text == "Text."
    assert from_markdown("---\nOnly a rule.\n---\nText.", "a").text == "---\nOnly a rule.\n---\nText."
    with pytest.raises(BadFrontMatter, match="not valid"):
        from_markdown("---\ntitle: Bread: the second try\n---\nText.", "a")


def test_text_is_read_the_same_after_its_tables_were_unloaded():
    text = "Le café était déjà fermé, et nous sommes rentrés à pied sous la pluie."
    decode(b"x", "a.txt")
    unload_encodings()
    assert decode(text.encode("cp1252"), "a.txt") == text
