-- Every edit to the roster, recipes, settings, persona or facts: proposed, applied or undone.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL,
    summary TEXT NOT NULL,
    edits JSON NOT NULL,
    origin TEXT NOT NULL,
    message INTEGER REFERENCES inbox,
    at REAL NOT NULL
);
CREATE INDEX changes_by_message ON changes (message);

-- The slot is the local time that a run stands for, or null for one started by hand.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    recipe TEXT NOT NULL,
    slot TEXT,
    status TEXT NOT NULL,
    detail TEXT NOT NULL DEFAULT '',
    at REAL NOT NULL,
    UNIQUE (recipe, slot)
);

CREATE TABLE reminders (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    due_at REAL NOT NULL
);

-- What the destination answered, which a later update of the post needs.
ALTER TABLE releases ADD COLUMN receipt JSON NOT NULL DEFAULT '{}';
