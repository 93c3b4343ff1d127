"""A week of the desk's work in figures, all computed by code."""

import statistics
from collections import Counter
from urllib.parse import urlsplit

from crew.checking.sentences import cited, plain, sentences
from crew.text.language import content_roots, word_count
from memory import Memory
from memory.records import Piece

SUBJECTS = {
    "figure": "figures",
    "name": "names",
    "quotation": "quotations",
    "link": "links",
    "style": "style",
    "length": "length",
}


def measure(memory: Memory, pieces: list[Piece]) -> dict[str, float]:
    if not pieces:
        return {"pieces written": 0}
    versions = [memory.pieces.version(piece) for piece in pieces]
    bodies = [plain(version.body) for version in versions]
    sites = Counter(
        site
        for piece, version in zip(pieces, versions, strict=True)
        for site in {
            urlsplit(e.place).hostname
            for e in memory.pieces.excerpts(piece)
            if e.kind == "web" and e.number in cited(version.body)
        }
    )
    findings = Counter(
        SUBJECTS.get(finding.kind, "meaning")
        for piece in pieces
        for finding in memory.pieces.version(piece, 1).findings
    )
    published = memory.releases.published()
    return {
        "pieces written": len(pieces),
        "pieces published": sum(piece.id in published for piece in pieces),
        "revisions asked for": sum(len(memory.pieces.versions(piece)) - 1 for piece in pieces),
        "words in a typical piece": round(statistics.median(map(word_count, bodies))),
        "words in a typical sentence": round(
            statistics.median([word_count(s.text) for b in bodies for s in sentences(b)] or [0])
        ),
        "distinct words in a hundred": round(
            statistics.mean(100 * len(content_roots(b)) / max(1, word_count(b)) for b in bodies)
        ),
        "percent of sources from the most used site": round(
            100 * max(sites.values(), default=0) / max(1, sites.total())
        ),
        "cents spent": round(100 * sum(memory.trace.cost_of_piece(piece.id) for piece in pieces)),
        **{f"findings on {kind}": count for kind, count in findings.items()},
    }


def by_prompt_version(memory: Memory, pieces: list[Piece]) -> dict[str, list[Piece]]:
    groups: dict[str, list[Piece]] = {}
    for piece in pieces:
        used = (entry.action for entry in memory.trace.of_piece(piece.id) if entry.stage == "drafting")
        groups.setdefault(next(used, "none"), []).append(piece)
    return groups
