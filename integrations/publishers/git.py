"""Commits and pushes a post's own files, and nothing else that is lying in the repository."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from integrations.publishers.interface import Unclear


def commit(files: Sequence[Path], message: str, *, push: bool) -> None:
    """Safe to repeat. A failure is unclear, because the post is in the folder and the next push may take it along."""

    def git(*arguments: str | Path, allowed: tuple[int, ...] = (0,)) -> int:
        try:
            done = subprocess.run(
                ["git", "--literal-pathspecs", "-C", files[0].parent, *arguments],
                env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Unclear(f"The post is written, but git could not be run ({type(error).__name__}).") from error
        if done.returncode not in allowed:
            raise Unclear(f"The post is written, but git {arguments[0]} failed: {' '.join(done.stderr.split())[:200]}")
        return done.returncode

    git("add", "--", *files)
    if git("diff", "--cached", "--quiet", "--", *files, allowed=(0, 1)):
        git("commit", f"--message={message}", "--only", "--", *files)
    if push:
        git("push")
