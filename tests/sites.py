"""Small sites for Hugo, Jekyll and Astro, and a blog folder on each."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from integrations.publishers.interface import Attempt, Post, Receipt
from integrations.publishers.markdown_folder import MarkdownFolder

# Where .ci/run installs it.
ASTRO = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "masthead-tests/astro/node_modules")
needs_hugo = pytest.mark.skipif(not shutil.which("hugo"), reason="Hugo is not installed")
needs_jekyll = pytest.mark.skipif(not shutil.which("jekyll"), reason="Jekyll is not installed")
needs_astro = pytest.mark.skipif(not (ASTRO.exists() and shutil.which("node")), reason="Astro is not installed")

POST = Post("Cold dough", "It rests.", "mark", "On rest.", "cold-dough", ["bread"], "2024-05-06T12:00:00+02:00")
HUGO = {"hugo.toml": 'baseURL = "https://example.org/"\n', "layouts/_default/single.html": "{{.Title}}|{{.Content}}"}
JEKYLL = {"_config.yml": "url: https://example.org\n", "_layouts/post.html": "<main>{{ content }}</main>"}
ASTRO_BLOG = {
    "package.json": '{"type": "module"}',
    "astro.config.mjs": "export default { site: 'https://example.org', cacheDir: './.astro', "
    "vite: { cacheDir: './.astro/vite' } };",
    "src/content.config.ts": """import { defineCollection, z } from 'astro:content';
import { glob } from 'astro/loaders';
const schema = ({ image }) =>
  z.object({ title: z.string(), description: z.string(), pubDate: z.coerce.date(), heroImage: image().optional() });
const loader = glob({ base: './src/content/blog', pattern: '**/*.md' });
export const collections = { blog: defineCollection({ loader, schema }) };""",
    "src/pages/writing/[...slug].astro": """---
import { getCollection, render } from 'astro:content';
export async function getStaticPaths() {
  return (await getCollection('blog')).map((post) => ({ params: { slug: post.id + '.v1' }, props: post }));
}
const { Content } = await render(Astro.props);
---
<title>{Astro.props.data.title}</title><img src={Astro.props.data.heroImage?.src} /><Content />""",
    "src/content/blog/old.md": "---\ntitle: 'Old'\ndescription: 'Old.'\npubDate: 'Jul 08 2022'\n---\nOld.\n",
}


class Blog:
    def __init__(self, tmp_path, files, folder="", url="", generator="auto", git="off", site_images=None):
        self.root, images = tmp_path / "site", tmp_path / "images"
        images.mkdir(exist_ok=True)
        Image.new("RGB", (4, 4)).save(images / "card.png")
        for name, text in files.items():
            self.write(name, text)
        self.folder = MarkdownFolder(self.root / folder, url, generator, git, images, site_images, tmp_path / "static")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def send(self, earlier=None, **changes):
        return self.folder.send(replace(POST, **changes), Attempt(earlier=earlier))

    def send_back(self, name, **changes):
        """An old post, as the archive gave it."""
        old = self.folder.read(name)
        post = Post(old.title, old.body, "mark", old.description, old.slug, old.tags, old.date)
        post = replace(post, front_matter=old.front_matter, is_owners=True, is_old=True)
        return self.folder.send(replace(post, **changes), Attempt(earlier=Receipt(old.address, name, old.fingerprint)))

    def text(self, receipt):
        [path] = self.root.rglob(receipt.id)
        return path.read_bytes().decode()

    def files(self):
        paths = [path for path in self.root.rglob("*") if not {".git", "node_modules"} & set(path.parts)]
        return {path.relative_to(self.root).as_posix(): path.is_file() and path.read_bytes() for path in paths}
