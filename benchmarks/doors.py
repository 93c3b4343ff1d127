"""Each feature through each front door, at the usual size and at ten times it, with an instant model.

The size is that of both the home and the input. The claim model is off here, and timed in `peer`.
"""

import asyncio
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.types import ElicitResult

from benchmarks.instant import FEEDBACK, MAIL, InstantModels, median_seconds
from benchmarks.prose import SENTENCES, lived_in_home, prose
from masthead.web.logins import ADDRESS
from memory.records import WRITING, State
from tests.browsing import log_in, visitor
from tests.fakes.telegram import FakeTelegram
from tests.owner import ROOT, Owner, eventually
from tests.serving import add_bot

SCALES = (1, 10)
ROUNDS = 5
NOTE_WORDS, ARTICLE_WORDS = 150, 800
REVIEWERS = "".join(
    f"\n{name}:\n  role: The {name}\n  goal: Read.\n  backstory: Be a {name}.\n  duties: [review]\n"
    for name in ("sceptic", "lawyer", "pedant")
)

# A door is given a message's text, or the path of a file to send.
Door = Callable[[str | Path], object]
Times = dict[str, list[float]]
_numbers = itertools.count()


def script(owner: Owner, scale: int) -> Iterator[tuple[str, str | Path, str]]:
    """A feature's name, the message, and what its replies must hold."""
    number, pieces = next(_numbers), owner.app.memory.pieces
    subject = " ".join(sorted(SENTENCES[number].split(), key=len)[-2:]).replace(".", "")
    yield "A command", "/drafts", "waits for you"
    yield "A chat turn", "hello", "Hello"
    yield "A research question", f"What do my notes say about {subject}?", "[1]"
    yield "A note, to its draft", owner.write("note.txt", prose(NOTE_WORDS * scale)), "version 1"
    piece = pieces.listing()[-1]["id"]
    yield "Feedback", FEEDBACK, "version 2"
    yield "An edit by hand", 'replace "A note" with "A letter"', "version 3"
    yield "Tags", f"/tags word{number}", f"word{number}"
    yield "Going back", "/back 2", "version 2"
    yield "Keeping a draft for later", f"/park #{piece}", "Parked"
    yield "", f"/retry #{piece}", "version"
    yield "Scheduling", f"/approve #{piece} anyway in 3 days", "will go out"
    yield "", "unschedule", "will not go out"
    yield "Publishing", f"/approve #{piece} anyway", "Published"
    yield "Searching the blog's posts", f"/written {subject}", "Post"
    yield "Listing them", "/posts", "Post"
    yield "Keeping an idea", f"/idea {subject}", "Kept"
    yield "Searching the ideas", f"/ideas {subject}", "#"
    yield "A standing rule", f"/rule never say “word{number}”", "Noted"
    yield "", f"/remember that I own bicycle{number}", "Noted"
    yield "Forgetting", f"/forget that I own bicycle{number}", "Forgotten"
    yield "A roster change, proposed", f"add keyword word{number} to research", "Apply it?"
    yield "and applied", "yes", "Done"
    yield "Running a recipe", "/run integrity", "integrity"
    yield "An outside tool", f"@research {MAIL}", "Hello"
    yield "An interview's question", f"/interview {subject}", "What happened"
    yield "", "/cancel", "Cancelled"
    roster = owner.read("agents.yaml")
    owner.edit_roster(add=REVIEWERS)
    yield "", "/agents", "pedant"
    yield "A draft with three reviewers", owner.write("note.txt", prose(NOTE_WORDS * scale)), "@pedant"
    yield "", f"/reject #{pieces.listing()[-1]['id']}", "Rejected"
    owner.write("agents.yaml", roster)
    yield "", "/agents", "writer"
    yield "A reminder", "/remind me tomorrow at 9 to call the printer", "I will remind"


def add_an_outside_tool(owner: Owner, scale: int) -> None:
    folder = owner.write("mail/inbox", prose(NOTE_WORDS * scale)).parent
    server = {"command": sys.executable, "args": [str(ROOT / "tests/fakes/mcp_server.py"), str(folder)]}
    owner.configure(mcp_servers={"mail": server | {"safe": ["inbox"]}})
    owner.edit_roster("[search_notes, search_web,", "[mail_inbox, search_notes, search_web,")


def time_a_door(owner: Owner, scale: int, door: Door) -> Times:
    """From sending until the work has ended and its replies are out. The first round warms up."""
    memory, times = owner.app.memory, defaultdict(list)

    def ended(after: int) -> bool:
        answered = memory.conversation.answered_after(after)
        busy = memory.pieces.count(*WRITING) or any(
            r.due_at < time.time() for r in memory.releases.in_state("approved", "reserved")
        )
        return (
            bool(answered)
            and not busy
            and (answered[0].chat == "web" or not memory.conversation.undelivered(answered[0].chat))
        )

    for _ in range(ROUNDS + 1):
        for feature, message, expected in script(owner, scale):
            before, started = memory.store.value("SELECT max(id) FROM inbox"), time.perf_counter()
            door(message)
            eventually(partial(ended, before), 120)
            times[feature].append(time.perf_counter() - started)
            told = " ".join(reply.text for reply in memory.conversation.replies_to(before + 1))
            assert expected in told, (feature, told[-500:])
    return {feature: seconds[1:] for feature, seconds in times.items() if feature}


@contextmanager
def terminal(owner: Owner) -> Iterator[Door]:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(owner.command("chat"), stdin=subprocess.PIPE, text=True, **quiet) as chat:
        yield partial(print, file=chat.stdin, flush=True)


@contextmanager
def telegram(owner: Owner) -> Iterator[Door]:
    def send(message: str | Path) -> None:
        if isinstance(message, Path):
            bot.write(document=bot.file(message.read_bytes(), file_name=message.name))
        else:
            bot.write(message)

    secrets = owner.home.secrets.read_text()
    with FakeTelegram() as bot:
        add_bot(owner, bot)
        with owner.running("serve", "--port", 0):
            yield send
    owner.write(".env", secrets)


@contextmanager
def desk(owner: Owner) -> Iterator[Door]:
    def send(message: str | Path) -> None:
        form = (
            {"files": {"files": (message.name, message.read_bytes())}}
            if isinstance(message, Path)
            else {"data": {"text": message}}
        )
        client.post("/chat", timeout=60, **form).raise_for_status()

    with owner.running("serve", "--port", 0) as server:
        next(line for line in server.stdout if "Log in" in line)
        with visitor(SimpleNamespace(url=owner.app.memory.store.kept(ADDRESS))) as client:
            log_in(client, owner.app)
            yield send


async def time_mcp(owner: Owner, scale: int) -> Times:
    async def approving(context: object, request: object) -> ElicitResult:
        return ElicitResult(action="accept", content={"publish": True, "despite_problems": True})

    async def timed(feature: str, call: Awaitable) -> None:
        started = time.perf_counter()
        assert not (result := await call).isError, result
        times[feature].append(time.perf_counter() - started)

    (program, *arguments), times = owner.command("mcp"), defaultdict(list)
    command = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    async with stdio_client(command) as streams, ClientSession(*streams, elicitation_callback=approving) as client:
        await client.initialize()
        for _ in range(ROUNDS + 1):
            call, material = client.call_tool, prose(NOTE_WORDS * scale)
            await timed("A command", call("list_pieces", {}))
            await timed("A research question", call("search", {"query": prose(18)}))
            await timed("A note, to its draft", call("start_piece", {"subject": "objects", "material": material}))
            piece = owner.app.memory.pieces.listing()[-1]["id"]
            await timed("Feedback", call("give_feedback", {"piece": piece, "feedback": FEEDBACK}))
            await timed("Publishing", call("request_approval", {"piece": piece}))
    return {feature: seconds[1:] for feature, seconds in times.items()}


def time_commands(owner: Owner, scale: int) -> Times:
    """Each in a new process."""
    article = owner.write("article.md", f"# Mine\n\n{prose(ARTICLE_WORDS * scale)}")
    commands = {
        "--help": ["--help"],
        "pieces": ["pieces"],
        "show": ["show", owner.app.memory.pieces.newest([State.PUBLISHED], 1)[0]["id"]],
        "route": ["route", "who invented the wheel?"],
        "search": ["search", "how are names bound?"],
        "read": ["read", article],
        "verify": ["verify", article],
        "submit": ["submit", article],
        "say /drafts": ["say", "/drafts"],
        "say hello": ["say", "hello"],
        "check": ["check"],
        "jobs": ["jobs"],
        "run backup": ["run", "backup"],
        "run source-refresh": ["run", "source-refresh"],
    }

    def run(arguments: list[object]) -> None:
        assert "masthead:" not in (done := owner.run(*arguments)).stderr, done.stderr

    return {f"`{name}`": [median_seconds(partial(run, arguments), 3)] for name, arguments in commands.items()}


def print_table(columns: dict[str, list[Times]], unit: float, decimals: int) -> None:
    print(f"\n| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in next(iter(columns.values()))[0]:
        cells = (
            " / ".join(f"{statistics.median(times[row]) / unit:.{decimals}f}" for times in sizes if row in times)
            for sizes in columns.values()
        )
        print(f"| {row} | {' | '.join(cells)} |")


def main() -> None:
    models, doors, commands = InstantModels(), defaultdict(list), []
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as folder:
            owner = lived_in_home(Path(folder), models, scale)
            add_an_outside_tool(owner, scale)
            for name, opened in (("Terminal", terminal), ("Telegram", telegram), ("Desk", desk)):
                with opened(owner) as door:
                    doors[name].append(time_a_door(owner, scale, door))
            doors["MCP"].append(asyncio.run(time_mcp(owner, scale)))
            commands.append(time_commands(owner, scale))
    print("Medians in milliseconds, at the usual size / at ten times it:")
    print_table(doors, 0.001, 0)
    print_table({"Seconds, from cold": commands}, 1, 2)


if __name__ == "__main__":
    main()
