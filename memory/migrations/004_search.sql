-- The index is rebuilt from its sources, so it is simply made anew.
DROP TABLE passage_words;
DROP TABLE passages;
DROP TABLE documents;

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
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    meta JSON NOT NULL,
    fetched_at REAL NOT NULL
);
