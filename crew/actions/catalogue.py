"""The desk's actions, in the order in which /help and a model's tools list them."""

from crew.actions import (
    approving,
    changes,
    conversation,
    editing,
    findings,
    forgetting,
    forms,
    ideas,
    learning,
    newsroom,
    nextcloud,
    notion,
    options,
    outside,
    overview,
    posts,
    research,
    revising,
    scheduling,
    sending,
    submitting,
    team,
    writing,
)

SUBJECTS = (
    overview, posts, writing, forms, ideas, revising, options, editing, findings, submitting, approving, scheduling,
    sending, learning, forgetting, team, changes, newsroom, research, notion, nextcloud, outside, conversation,
)  # fmt: skip
DESK_ACTIONS = [action for subject in SUBJECTS for action in subject.ACTIONS]
