"""The desk's front page, and the page of jobs and costs."""

import threading
from itertools import pairwise
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from crew.publishing.reports import label
from integrations.errors import MastheadError
from masthead.web import CHAT
from masthead.web.layout import Visiting
from memory.messages import Reply
from memory.pieces import NO_END
from memory.records import WRITING, State

routes = APIRouter()
SHELVES = {
    "Waiting for you": (State.WAITING, State.CHOOSING, State.ASKING, State.PAUSED),
    "Being written": WRITING,
    "Going out": (State.RELEASING,),
    "Published": (State.PUBLISHED,),
    "Ideas for later": (State.PARKED,),
    "Set aside": (State.REJECTED, State.CANCELLED),
}
ON_A_SHELF = 20
CHART_DAYS = 30


@routes.get("/")
def desk(visit: Visiting, shelf: str = "", before: int = NO_END) -> Response:
    memory = visit.memory
    shelves = {
        name: (memory.pieces.count(*states), memory.pieces.newest(states, ON_A_SHELF + 1, before))
        for name, states in SHELVES.items()
        if shelf in ("", name)
    }
    uncertain, coming = (
        [(release, label(memory, release)) for release in sorted(releases, key=lambda release: release.due_at)]
        for releases in (memory.releases.in_state("uncertain"), memory.releases.in_state("approved"))
    )
    return visit.page("desk", shelves=shelves, room=ON_A_SHELF, uncertain=uncertain, coming=coming)


@routes.get("/jobs")
def jobs(visit: Visiting) -> Response:
    budget, listed = visit.team.budget, visit.team.timetable.listing()
    midnights = [budget.midnight(days_ago).timestamp() for days_ago in range(CHART_DAYS - 1, -2, -1)]
    days = {start: visit.memory.trace.cost_since(start, until=end) for start, end in pairwise(midnights)}
    history = {job.name: visit.memory.runs.history(job.name, 5) for job in listed}
    return visit.page("jobs", jobs=listed, history=history, days=days, cap=budget.per_day)


@routes.post("/jobs")
def run_now(visit: Visiting, name: Annotated[str, Form()]) -> Response:
    def run() -> None:
        try:
            done = visit.door.app.schedule().run_now(name)
            reply = Reply(f"The recipe {name} ended: {done.status}. {done.detail}".strip(), "notice")
        except MastheadError as error:
            reply = Reply(str(error), "error")
        visit.memory.conversation.post(CHAT, reply)

    threading.Thread(target=run, daemon=True).start()
    return RedirectResponse("/jobs", 303)
