"""Posts as WordPress and Ghost store them, and Markdown with one of everything."""

from integrations.publishers.interface import Attempt, Post, Receipt
from integrations.publishers.lexical import element, leaf, text

EVERYTHING = """A line that is wrapped
here, with <b>HTML</b>.\\
A note[^n] on `[gallery]` and \\[gallery].
<!--more-->
### Steps

3. One
   - *Inner*
4. Two

> Said.

```sh
[gallery]
https://youtu.be/abcdefghijk
```

| Left | Right |
|---|--:|
| 1 | 2 |

---

![A shed](https://example.org/shed.png)

https://youtu.be/abcdefghijk?t=1m30s

[audio src="https://example.org/a.mp3"]

[^n]: The note.
"""
CLASSIC = """A <span style="color:red">red</span> tpyo,
on two lines.

[gallery ids="1,2"]
<!--more-->
<div class="box">About 10<sup>6</sup>.

<!-- hidden --></div>
<iframe src="https://example.org/map"></iframe>

Write &#91;audio] or &lt;!-- this --&gt; for 2*3."""
BLOCKS = """<!-- wp:group {"className":"wide"} -->
<div class="wp-block-group wide"><!-- wp:paragraph {"align":"center"} -->
<p class="has-text-align-center">A <mark>marked</mark> tpyo.</p>
<!-- /wp:paragraph -->

<!-- wp:gallery {"linkTo":"none"} -->
<figure class="wp-block-gallery"><!-- wp:image {"id":7} -->
<figure class="wp-block-image"><img src="https://example.org/a.png" alt="" class="wp-image-7"/></figure>
<!-- /wp:image --></figure>
<!-- /wp:gallery --></div>
<!-- /wp:group -->

<!-- wp:more {"customText":"Go on"} -->
<!--more Go on-->
<!-- /wp:more -->

<!-- wp:latest-posts {"postsToShow":3} /-->

<!-- wp:list -->
<ul><li>One</li></ul>
<!-- /wp:list -->

<!-- wp:list {"className":"second"} -->
<ul class="second"><li>Two</li></ul>
<!-- /wp:list -->

<!-- wp:shortcode -->
[contact_form id="1"]
<!-- /wp:shortcode -->

<!-- wp:paragraph -->
<p>The end.</p>
<!-- /wp:paragraph -->"""
CARDS = [
    element("paragraph", [text("A ", 0), text("marked tpyo", 128)]),
    leaf("callout", calloutText="<p>Mind this.</p>", calloutEmoji="", backgroundColor="blue"),
    leaf("email", html="<p>Only for subscribers.</p>"),
    leaf(
        "html",
        html="<p>Only for members.</p>",
        visibility={"web": {"nonMember": False, "memberSegment": "status:free"}, "email": {"memberSegment": ""}},
    ),
    leaf("markdown", markdown="Some *Markdown*.\n\n<!-- hidden -->"),
    leaf("image", src="https://example.org/a.png", width=9, height=9, cardWidth="wide", caption="A caption"),
]
MOBILEDOC = {
    "version": "0.3.1",
    "atoms": [["soft-return", "", {}]],
    "markups": [["b"], ["a", ["href", "https://example.org/"]]],
    "cards": [
        ["code", {"code": "ls", "language": "sh"}],
        ["hr", {}],
        ["embed", {"url": "https://example.org/v", "html": "<iframe></iframe>", "type": "video"}],
    ],
    "sections": [
        [1, "h2", [[0, [], 0, "Head"]]],
        [1, "p", [[0, [0], 1, "Bold"], [1, [], 0, 0], [0, [1], 1, "link"], [0, [], 0, " tpyo"]]],
        [3, "ul", [[[0, [], 0, "One"]]]],
        [10, 0],
        [10, 1],
        [10, 2],
    ],
}


def update(blog, post_id, this, that):
    """What is sent when the owner replaces some words in an old post."""
    old = blog.read(post_id)
    post = Post(
        old.title, old.body.replace(this, that), "new", old.description, old.slug, old.tags, old.date, is_old=True
    )
    return post, Attempt(earlier=Receipt(old.address, post_id, old.fingerprint))
