import json

from integrations.documents import from_bytes
from integrations.web.feeds import read_feed
from integrations.web.pages import Pages
from tests.fakes.loopback import Response

LONG = "Word after word. " * 200
POST = f'<p>{LONG}</p><p>10<sup>6</sup> <del>or so </del>in <a href="../two/">part two</a>.</p>'
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title><link rel="next" href="?page=2"/>
<entry><title>One</title><link href="posts/one/"/><category term="rye"/><category term="x" label="Ovens"/>
<summary type="html"><![CDATA[<del>40</del> <ins>25</ins> of 10<sup>6</sup>]]></summary>
<content type="html"><![CDATA[{POST}]]></content></entry></feed>""".encode()
TEXT = f"{LONG.strip()}\n\n10^6 in [part two](https://a.example/blog/posts/two/)."


def test_an_entry_has_its_address_tags_and_whole_text():
    feed = read_feed(ATOM, "https://a.example/blog/feed.xml")
    [entry] = feed.entries
    assert feed.next_page == "https://a.example/blog/feed.xml?page=2"
    assert (entry.link, entry.tags) == ("https://a.example/blog/posts/one/", ("rye", "Ovens"))
    assert (entry.summary, entry.text) == ("25 of 10^6", TEXT)


def test_so_has_one_of_a_json_feed():
    items = [{"url": "posts/one/", "content_html": POST, "tags": ["rye"]}, {"content_text": "a <b> c\n\nd"}]
    data = json.dumps({"title": "Blog", "next_url": "/2.json", "items": items}).encode()
    feed = read_feed(data, "https://a.example/blog/feed.json")
    assert feed.next_page == "https://a.example/2.json"
    assert [(entry.link, entry.tags, entry.text) for entry in feed.entries] == [
        ("https://a.example/blog/posts/one/", ("rye",), TEXT),
        ("", (), "a <b> c\n\nd"),
    ]


def test_a_saved_feed_goes_by_its_own_link_and_an_id_is_no_address():
    items = "<item><link>/one</link></item><item><guid>1234</guid></item>"
    data = f'<rss version="2.0"><channel><link>https://a.example/</link>{items}</channel></rss>'.encode()
    feed = read_feed(data, "saved.xml")
    assert [entry.link for entry in feed.entries] == ["https://a.example/one", "1234"] and not feed.next_page


def test_links_start_from_where_a_redirect_ended(site):
    site.pages = {"/feed": Response("", 301, {"Location": "/blog/feed.xml"}), "/blog/feed.xml": Response(ATOM)}
    [entry] = Pages(["127.0.0.1"]).read(f"{site.url}/feed").meta["entries"]
    assert entry["link"] == f"{site.url}/blog/posts/one/"


def test_reading_a_feed_gives_only_summaries():
    assert "Word after word" not in str(from_bytes(ATOM, "feed.xml", ".xml"))
