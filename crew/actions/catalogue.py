"""The desk's actions, in the order in which /help and a model's tools list them."""

from crew.actions import (
    approving,
    changes,
    conversation,
    editing,
    findings,
    forms,
    ideas,
    learning,
    newsroom,
    nextcloud,
    notion,
    options,
    overview,
    posts,
    research,
    revising,
    scheduling,
    sending,
    submitting,
    writing,
)

SUBJECTS = (
    overview, posts, writing, forms, ideas, revising, options, editing, findings, submitting, approving, scheduling,
    sending, learning, changes, newsroom, research, notion, nextcloud, conversation,
)  # fmt: skip
DESK_ACTIONS = [action for subject in SUBJECTS for action in subject.ACTIONS]
