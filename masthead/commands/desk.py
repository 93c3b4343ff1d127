"""masthead pieces and masthead show."""

import time
from argparse import Namespace
from contextlib import closing
from dataclasses import asdict

from integrations.errors import InputError
from masthead.home import Home
from masthead.output import Output
from memory import Memory

STEP = "- {stage}, {agent}: {action}"
CALL = STEP + " on {model}, {input_tokens} + {output_tokens} tokens, ${cost:.4f}, {seconds:.1f} s"


def pieces(home: Home, arguments: Namespace, output: Output) -> int:
    memory = Memory(home.data)
    with closing(memory.store):
        rows = memory.pieces.listing()
        approved = memory.releases.in_state("approved")
    scheduled = {release.piece for release in approved if release.is_the_piece and release.due_at > time.time()}
    for row in rows:
        state = "scheduled" if row["id"] in scheduled else row["state"]
        output.result(row, f"{row['id']:>4}  {state:<11}  v{row['version']:<2}  {row['title']}")
    if not rows and not output.as_json:
        print("No pieces yet; start one with: masthead chat")
    return 0


def show(home: Home, arguments: Namespace, output: Output) -> int:
    from crew.checking.sentences import plain
    from crew.editorial.presentation import present

    memory = Memory(home.data)
    with closing(memory.store):
        piece = memory.pieces.find(arguments.id)
        if piece is None:
            raise InputError(f"There is no piece {arguments.id}; masthead pieces lists them.")
        excerpts, trace = memory.pieces.excerpts(piece), memory.trace.of_piece(piece.id)
        fields = {"id": piece.id, "title": piece.title, "state": piece.state, "version": piece.version}
        fields |= {"transcript": piece.said, "excerpts": excerpts, "trace": trace}
        text = f"{piece.label} is {piece.standing}, and has no draft yet."
        if piece.version:
            version = memory.pieces.version(piece)
            fields |= {"body": plain(version.body), "findings": version.findings}
            text = present(memory, piece).text
    sources = [f"{e.number}. *{e.place or e.title or 'You'}*: {' '.join(e.text.split())}" for e in excerpts]
    calls = [(CALL if entry.model else STEP).format(**asdict(entry)) for entry in trace]
    output.result(fields, "\n".join([text, "\n**Excerpts**\n", *sources, "\n**Trace**\n", *calls]), markdown=True)
    return 0
