-- A stretch of a channel that is still to be read from history: the ids between the two, exclusive.
CREATE TABLE gaps (
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    after_id INTEGER NOT NULL,
    before_id INTEGER NOT NULL,
    PRIMARY KEY (server, channel, before_id)
) STRICT, WITHOUT ROWID;
