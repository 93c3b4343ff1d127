ALTER TABLE pieces ADD COLUMN channel TEXT NOT NULL DEFAULT '';
ALTER TABLE versions ADD COLUMN note TEXT NOT NULL DEFAULT '';
ALTER TABLE excerpts ADD COLUMN date TEXT NOT NULL DEFAULT '';

-- Each post of a thread is a release of its own.
DROP INDEX releases_one_at_a_time;
CREATE UNIQUE INDEX releases_one_at_a_time ON releases (piece, destination, ifnull(json_extract(post, '$.part'), 0))
    WHERE state IN ('approved', 'reserved', 'uncertain');
