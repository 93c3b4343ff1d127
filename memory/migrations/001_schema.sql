-- The conversation ----------------------------------------------------------------------------------------------------

-- What the owner sent. A row stays unanswered until its effects and replies are stored with it.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    text TEXT NOT NULL,
    attachments JSON NOT NULL,
    attached TEXT NOT NULL,
    forwarded TEXT NOT NULL,
    files_forwarded BOOLEAN NOT NULL,
    photo TEXT NOT NULL,
    spoken BOOLEAN NOT NULL,
    reply_to INTEGER,
    sent_at REAL NOT NULL,
    answered_at REAL
);
CREATE INDEX inbox_by_chat ON inbox (chat);
CREATE INDEX inbox_by_day ON inbox (date(sent_at, 'unixepoch'), id) WHERE answered_at IS NOT NULL;
CREATE INDEX inbox_unanswered ON inbox (chat) WHERE answered_at IS NULL;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    cause INTEGER REFERENCES inbox,
    agent TEXT NOT NULL,
    text TEXT NOT NULL,
    kind TEXT NOT NULL,
    piece INTEGER REFERENCES pieces,
    version INTEGER,
    buttons JSON NOT NULL,
    image TEXT NOT NULL,
    created_at REAL NOT NULL,
    delivered_at REAL
);
CREATE INDEX outbox_by_chat ON outbox (chat);
CREATE INDEX outbox_by_cause ON outbox (cause);
CREATE INDEX outbox_by_piece ON outbox (piece, version);
CREATE INDEX outbox_about_pieces ON outbox (chat, id) WHERE piece IS NOT NULL;
CREATE INDEX outbox_undelivered ON outbox (chat) WHERE delivered_at IS NULL;

-- The owner's updates, stored before Telegram is told that they arrived. The content is cleared once it is in the inbox.
CREATE TABLE telegram_updates (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    content JSON,
    received_at REAL NOT NULL
);
CREATE INDEX telegram_updates_waiting ON telegram_updates (id) WHERE content IS NOT NULL;

-- Each message that the bot sent, and which reply it is a part of.
CREATE TABLE telegram_sent (
    message INTEGER,
    reply INTEGER REFERENCES outbox
);
CREATE INDEX telegram_sent_by_message ON telegram_sent (message);
CREATE INDEX telegram_sent_by_reply ON telegram_sent (reply);

-- Pieces --------------------------------------------------------------------------------------------------------------

CREATE TABLE pieces (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL,
    step INTEGER NOT NULL DEFAULT 0,
    chat TEXT NOT NULL,
    cause INTEGER REFERENCES inbox,
    writer TEXT NOT NULL,
    title TEXT NOT NULL,
    language TEXT NOT NULL DEFAULT 'en',
    -- The piece whose research this one shares, in another language.
    parent INTEGER REFERENCES pieces,
    -- The recipe that started it, whose standing approval may cover it.
    recipe TEXT NOT NULL DEFAULT '',
    version INTEGER NOT NULL DEFAULT 0,
    paused_in TEXT NOT NULL DEFAULT '',
    slug TEXT NOT NULL DEFAULT '',
    tags JSON NOT NULL DEFAULT '[]',
    updated_at REAL NOT NULL,
    said TEXT NOT NULL,
    forwarded TEXT NOT NULL,
    own_draft TEXT NOT NULL DEFAULT '',
    brief JSON NOT NULL DEFAULT '{}',
    draft JSON NOT NULL DEFAULT '{}',
    remarks JSON NOT NULL DEFAULT '[]',
    feedback JSON NOT NULL DEFAULT '[]'
);
CREATE INDEX pieces_by_state ON pieces (state);
CREATE INDEX pieces_by_parent ON pieces (parent);

CREATE TABLE excerpts (
    piece INTEGER NOT NULL REFERENCES pieces,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    place TEXT NOT NULL,
    text TEXT NOT NULL,
    original TEXT NOT NULL,
    caveat TEXT NOT NULL,
    read_at REAL NOT NULL,
    PRIMARY KEY (piece, number)
);

CREATE TABLE versions (
    piece INTEGER NOT NULL REFERENCES pieces,
    number INTEGER NOT NULL,
    origin TEXT NOT NULL,
    created_at REAL NOT NULL,
    title TEXT NOT NULL,
    other_titles JSON NOT NULL,
    description TEXT NOT NULL,
    image TEXT NOT NULL,
    image_alt TEXT NOT NULL,
    body TEXT NOT NULL,
    findings JSON NOT NULL,
    report JSON NOT NULL,
    PRIMARY KEY (piece, number)
);
CREATE TRIGGER versions_are_immutable BEFORE UPDATE ON versions
BEGIN SELECT RAISE(ABORT, 'versions are immutable'); END;

-- One send to one destination. Its post is fixed when the row is made, so approving the row approves that text.
CREATE TABLE releases (
    id INTEGER PRIMARY KEY,
    piece INTEGER REFERENCES pieces,
    version INTEGER,
    -- Of the version that the post was made from.
    digest TEXT NOT NULL,
    destination TEXT NOT NULL,
    -- Which blog or account had that name when the owner approved it.
    place TEXT NOT NULL,
    state TEXT NOT NULL,
    approved_by INTEGER REFERENCES inbox,
    -- For a channel: how long after the article.
    delay REAL NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0,
    next_try_at REAL NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    sent_at REAL,
    -- What a send has done so far, such as the id of its draft, so that a second try can go on from there.
    memo JSON NOT NULL DEFAULT '{}',
    receipt JSON NOT NULL DEFAULT '{}',
    post JSON NOT NULL
);
CREATE INDEX releases_by_piece ON releases (piece, destination);
CREATE INDEX releases_by_state ON releases (state, next_try_at);
CREATE UNIQUE INDEX releases_one_at_a_time ON releases (piece, destination)
    WHERE state IN ('approved', 'reserved', 'uncertain');
CREATE TRIGGER posts_are_immutable BEFORE UPDATE OF post, digest, destination ON releases
BEGIN SELECT RAISE(ABORT, 'a release''s post is immutable'); END;

-- Every query and model call, which makes it the cost ledger too.
CREATE TABLE trace (
    id INTEGER PRIMARY KEY,
    piece INTEGER REFERENCES pieces,
    stage TEXT NOT NULL,
    agent TEXT NOT NULL,
    action TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost REAL NOT NULL,
    seconds REAL NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX trace_by_piece ON trace (piece);
CREATE INDEX trace_by_time ON trace (at, cost);

-- Search and caches, all of which can be rebuilt ----------------------------------------------------------------------

-- A document's passages have the ids first to first + count - 1, and its vectors are one matrix in that order.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    place TEXT NOT NULL,
    stamp TEXT NOT NULL,
    title TEXT NOT NULL,
    date TEXT NOT NULL,
    private BOOLEAN NOT NULL,
    first INTEGER NOT NULL,
    count INTEGER NOT NULL,
    UNIQUE (source, place)
);
CREATE TABLE passages (id INTEGER PRIMARY KEY, heading TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE vectors (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, matrix BLOB NOT NULL);
CREATE VIRTUAL TABLE passage_words USING fts5 (
    context, text, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);

CREATE TABLE pages (
    url TEXT PRIMARY KEY,
    fetched_at REAL NOT NULL,
    title TEXT NOT NULL,
    meta JSON NOT NULL,
    text TEXT NOT NULL
);

-- What a model made of a claim and its evidence, by their hash, so that no sentence is judged twice.
CREATE TABLE judgements (digest TEXT PRIMARY KEY, result JSON NOT NULL) WITHOUT ROWID;

-- Upkeep and the newsroom ---------------------------------------------------------------------------------------------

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
CREATE INDEX runs_by_recipe ON runs (recipe, id);

CREATE TABLE reminders (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    due_at REAL NOT NULL
);

-- Everything that the scout found. Reports of one story point at its first, and only that one is judged.
CREATE TABLE stories (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    expires_at REAL NOT NULL,
    found_at REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'found',
    reason TEXT NOT NULL DEFAULT '',
    same_as INTEGER REFERENCES stories,
    category TEXT NOT NULL DEFAULT '',
    merit INTEGER NOT NULL DEFAULT 0,
    piece INTEGER REFERENCES pieces,
    written_at REAL
);
CREATE INDEX stories_by_state ON stories (state, expires_at);
CREATE INDEX stories_by_first ON stories (same_as);

-- Small values that need no table of their own.
CREATE TABLE kept (name TEXT PRIMARY KEY, value JSON NOT NULL);
-- Part of every post's marker, so that two homes never take each other's posts for their own.
INSERT INTO kept VALUES ('home id', json_array(hex(randomblob(16))));
