"""How soon a blog folder of 2,000 posts can be searched by words, and what an unchanged one costs."""

import random
import tempfile
import time
from pathlib import Path

from benchmarks.instant import InstantModels, median_seconds
from tests.owner import NOTE, Owner

POSTS, PARAGRAPHS, PARAGRAPH_WORDS = 2000, 12, 70


def main() -> None:
    chance = random.Random(1)
    vocabulary = [*NOTE.split(), *(f"word{number}" for number in range(20_000))]
    with tempfile.TemporaryDirectory() as folder:
        owner = Owner(Path(folder), InstantModels())
        owner.write("site/hugo.toml", 'baseURL = "https://blog.example/"')
        for number in range(POSTS):
            header = f"title: Post {number}\ndate: {2000 + number % 25}-03-04\ntags: [tag{number % 40}]"
            paragraphs = (" ".join(chance.choices(vocabulary, k=PARAGRAPH_WORDS)) for _ in range(PARAGRAPHS))
            owner.write(f"site/content/posts/post-{number}.md", f"---\n{header}\n---\n\n" + "\n\n".join(paragraphs))
        library, started = owner.app.team.library, time.perf_counter()
        assert "Post" in owner.say("/written sourdough").text
        print(f"{POSTS:,} posts, to the first answer: {time.perf_counter() - started:.1f} s")
        print(f"unchanged refresh: {median_seconds(library.refresh, 9):.3f} s")
        for command in ("/written fridge", "/posts 2019"):
            print(f"{command}: {median_seconds(lambda text=command: owner.say(text), 9):.3f} s")


if __name__ == "__main__":
    main()
