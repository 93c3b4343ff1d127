import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("hugo"), reason="Hugo is not installed")


def test_hugo_builds_a_post_with_an_awkward_title_and_shortcodes(owner, masthead):
    owner.write("site/hugo.toml", 'baseURL = "https://example.org/"')
    owner.write("site/layouts/_default/single.html", "{{.Title}}|{{.Content}}")
    article = '# No: "yes" & --- #1\n\nUse {{< nothing here >}} or {{% open.\n\n```\n{{< fenced >}}\n```\n'
    article += "\nhttps://youtu.be/abcdefghijk\n"
    masthead("submit", owner.write("mine.md", article))
    masthead("say", "approve")
    subprocess.run(["hugo", "-s", owner.home.path / "site"], check=True, capture_output=True)
    page = (owner.home.path / "site/public/posts/no-yes-1/index.html").read_text()
    assert page.startswith("No: &#34;yes&#34; &amp; --- #1|")
    assert "nothing here" in page and "{{&lt; fenced &gt;}}" in page
    assert "/embed/abcdefghijk" in page and "width: 100%" in page
