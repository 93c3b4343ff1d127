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

-- The recipe that started a piece, whose standing approval may cover it.
ALTER TABLE pieces ADD COLUMN recipe TEXT NOT NULL DEFAULT '';
