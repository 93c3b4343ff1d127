DROP TABLE releases;

-- One send to one destination. Its post is fixed when the row is made, so approving the row approves that text.
CREATE TABLE releases (
    id INTEGER PRIMARY KEY,
    piece INTEGER REFERENCES pieces,
    version INTEGER,
    -- Of the version that the post was made from.
    digest TEXT NOT NULL,
    destination TEXT NOT NULL,
    post JSON NOT NULL,
    state TEXT NOT NULL,
    approved_by INTEGER REFERENCES inbox,
    -- For a channel: how long after the article.
    delay REAL NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0,
    next_try_at REAL NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    -- What a send has done so far, such as the id of its draft, so that a second try can go on from there.
    memo JSON NOT NULL DEFAULT '{}',
    receipt JSON NOT NULL DEFAULT '{}',
    sent_at REAL
);
CREATE INDEX releases_by_piece ON releases (piece, destination);
CREATE INDEX releases_by_state ON releases (state, next_try_at);
CREATE UNIQUE INDEX releases_one_at_a_time ON releases (piece, destination)
    WHERE state IN ('approved', 'reserved', 'uncertain');
CREATE TRIGGER posts_are_immutable BEFORE UPDATE OF post, digest, destination ON releases
BEGIN SELECT RAISE(ABORT, 'a release''s post is immutable'); END;

ALTER TABLE versions ADD COLUMN image_alt TEXT NOT NULL DEFAULT '';
ALTER TABLE inbox ADD COLUMN photo TEXT NOT NULL DEFAULT '';
ALTER TABLE outbox ADD COLUMN image TEXT NOT NULL DEFAULT '';

-- Part of every post's marker, so that two homes never take each other's posts for their own.
INSERT INTO kept VALUES ('home id', json_array(hex(randomblob(16))));
