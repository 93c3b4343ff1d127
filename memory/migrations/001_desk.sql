-- What the owner sent. A row stays unanswered until its effects and replies are stored with it.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    text TEXT NOT NULL,
    attachments JSON NOT NULL,
    attached TEXT NOT NULL,
    forwarded TEXT NOT NULL,
    spoken BOOLEAN NOT NULL,
    reply_to INTEGER,
    sent_at REAL NOT NULL,
    answered_at REAL
);
CREATE INDEX inbox_by_chat ON inbox (chat);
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
    created_at REAL NOT NULL,
    delivered_at REAL
);
CREATE INDEX outbox_by_chat ON outbox (chat);
CREATE INDEX outbox_by_cause ON outbox (cause);
CREATE INDEX outbox_by_piece ON outbox (piece, version);
CREATE INDEX outbox_undelivered ON outbox (chat) WHERE delivered_at IS NULL;

CREATE TABLE pieces (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL,
    step INTEGER NOT NULL DEFAULT 0,
    chat TEXT NOT NULL,
    cause INTEGER REFERENCES inbox,
    writer TEXT NOT NULL,
    title TEXT NOT NULL,
    said TEXT NOT NULL,
    forwarded TEXT NOT NULL,
    brief JSON NOT NULL DEFAULT '{}',
    draft JSON NOT NULL DEFAULT '{}',
    remarks JSON NOT NULL DEFAULT '[]',
    feedback JSON NOT NULL DEFAULT '[]',
    version INTEGER NOT NULL DEFAULT 0,
    paused_in TEXT NOT NULL DEFAULT '',
    slug TEXT NOT NULL DEFAULT '',
    tags JSON NOT NULL DEFAULT '[]',
    updated_at REAL NOT NULL
);
CREATE INDEX pieces_by_state ON pieces (state);

CREATE TABLE excerpts (
    piece INTEGER NOT NULL REFERENCES pieces,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    place TEXT NOT NULL,
    text TEXT NOT NULL,
    read_at REAL NOT NULL,
    PRIMARY KEY (piece, number)
);

CREATE TABLE versions (
    piece INTEGER NOT NULL REFERENCES pieces,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    body TEXT NOT NULL,
    image TEXT NOT NULL,
    findings JSON NOT NULL,
    origin TEXT NOT NULL,
    created_at REAL NOT NULL,
    PRIMARY KEY (piece, number)
);
CREATE TRIGGER versions_are_immutable BEFORE UPDATE ON versions
BEGIN SELECT RAISE(ABORT, 'versions are immutable'); END;

-- One row is the owner's approval for one destination, and the single send that it allows.
CREATE TABLE releases (
    id INTEGER PRIMARY KEY,
    piece INTEGER NOT NULL REFERENCES pieces,
    version INTEGER NOT NULL,
    destination TEXT NOT NULL,
    digest TEXT NOT NULL,
    approved_by INTEGER REFERENCES inbox,
    approved_at REAL NOT NULL,
    state TEXT NOT NULL,
    marker TEXT NOT NULL,
    address TEXT NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX releases_once ON releases (piece, destination) WHERE state != 'void';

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

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    place TEXT NOT NULL,
    stamp TEXT NOT NULL,
    title TEXT NOT NULL,
    private BOOLEAN NOT NULL,
    UNIQUE (source, place)
);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document);
CREATE VIRTUAL TABLE passage_words USING fts5 (title, text, tokenize = 'porter unicode61 remove_diacritics 2');

CREATE TABLE kept (name TEXT PRIMARY KEY, value JSON NOT NULL);
