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

ALTER TABLE inbox ADD COLUMN files_forwarded BOOLEAN NOT NULL DEFAULT 0;
