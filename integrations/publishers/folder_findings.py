"""What was found out about a blog's folder, for the owner."""

from pathlib import Path

from integrations.publishers.folder_file import Composer
from integrations.sites.build import program_of
from integrations.sites.pages import post_files
from integrations.sites.permalinks import address_of
from integrations.sites.pictures import images_folder


def findings(composer: Composer, url: str) -> list[str]:
    """`composer` has a sample post."""
    site, habits, name = composer.site, composer.habits, composer.site.generator.title()
    count = len(post_files(site))
    posts = f"{count:,} {'post' if count == 1 else 'posts'}"
    page = composer.file(composer.new_path(composer.post.slug), composer.post.slug).page
    address = address_of(site, page, url)
    where = f"appears at {address}" if address.startswith("http") else "has no web address until you set blog_url"
    if not site.root:
        return [
            f"I found {posts} in {site.posts}, and no site's configuration around it.",
            f"A new post gets {name}'s front matter and {where}.",
        ]
    images = composer.site_images or images_folder(site, habits, page.path)
    keys = ", ".join(key for key in page.meta if key in habits.shared or key == "layout")
    front = f"{habits.form.upper()} front matter" + (f" with your usual {keys}" if keys else "")
    kept = "beside it" if images == page.path.parent else f"in {_within(site.root, images)}"
    checked = f"{name} builds the site with each post before it is published."
    return [
        f"I found your {name} site in {site.root}, with {posts} in {_within(site.root, site.posts)}.",
        f"A new post is named like {_within(site.posts, page.path)}, has {front}, keeps images {kept}, and {where}.",
        checked if program_of(site) else f"{name} is not installed here, so I cannot check that a post builds.",
    ]


def _within(folder: Path, path: Path) -> Path:
    return path.relative_to(folder) if path.is_relative_to(folder) else path
