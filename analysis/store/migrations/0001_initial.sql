-- A released migration is never edited: add the next number instead.
-- Ids are Discord's snowflakes, which sort by time. Times are Unix seconds unless marked.
-- Every key starts with the server, so a server's rows lie together and its queries read no others.

CREATE TABLE scorers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE servers (
    server INTEGER PRIMARY KEY,
    settings TEXT NOT NULL
) STRICT;

CREATE TABLE opt_outs (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (server, member)
) STRICT, WITHOUT ROWID;

-- Discord does not list archived threads, so their parent and privacy are kept here.
CREATE TABLE channels (
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    parent INTEGER,
    private INTEGER NOT NULL,
    last_message INTEGER NOT NULL,
    last_at REAL NOT NULL,
    PRIMARY KEY (server, channel)
) STRICT, WITHOUT ROWID;

-- Scores are in thousandths, and times in milliseconds.
CREATE TABLE readings (
    server INTEGER NOT NULL,
    id INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    author INTEGER NOT NULL,
    target INTEGER,
    parent INTEGER,
    time INTEGER NOT NULL,
    emotion TEXT NOT NULL,
    valence INTEGER NOT NULL,
    arousal INTEGER NOT NULL,
    dominance INTEGER NOT NULL,
    anger INTEGER NOT NULL,
    hostility INTEGER NOT NULL,
    threat INTEGER NOT NULL,
    directed INTEGER NOT NULL,
    playful INTEGER NOT NULL,
    hate INTEGER NOT NULL,
    plea INTEGER NOT NULL,
    scorer INTEGER NOT NULL,
    PRIMARY KEY (server, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX readings_by_author ON readings (server, author);
CREATE INDEX readings_with_target ON readings (server, time) WHERE target IS NOT NULL;

-- A channel's totals for an hour. They name nobody.
CREATE TABLE hours (
    server INTEGER NOT NULL,
    hour INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    scorer INTEGER NOT NULL,
    messages INTEGER NOT NULL,
    hostile INTEGER NOT NULL,
    PRIMARY KEY (server, hour, channel, scorer)
) STRICT, WITHOUT ROWID;

CREATE TABLE days (
    server INTEGER NOT NULL,
    day INTEGER NOT NULL,
    scored INTEGER NOT NULL,
    unscored INTEGER NOT NULL,
    shed INTEGER NOT NULL,
    PRIMARY KEY (server, day)
) STRICT, WITHOUT ROWID;

CREATE TABLE baselines (
    server INTEGER NOT NULL,
    scope TEXT NOT NULL,
    id INTEGER NOT NULL,
    scorer INTEGER NOT NULL,
    last_at REAL NOT NULL,
    count INTEGER NOT NULL,
    valence REAL NOT NULL,
    arousal REAL NOT NULL,
    dominance REAL NOT NULL,
    anger REAL NOT NULL,
    hostility REAL NOT NULL,
    PRIMARY KEY (server, scope, id)
) STRICT, WITHOUT ROWID;

-- An incident and its card. It is also the outbox: a card is due while `shown` < `version`.
CREATE TABLE cases (
    server INTEGER NOT NULL,
    id INTEGER NOT NULL,
    incident TEXT,
    channels TEXT NOT NULL,
    last_at REAL NOT NULL,
    version INTEGER NOT NULL DEFAULT 1,
    shown INTEGER NOT NULL DEFAULT 0,
    card_channel INTEGER,
    card_message INTEGER,
    posts INTEGER NOT NULL DEFAULT 0,
    attempted_at REAL,
    restricted INTEGER NOT NULL DEFAULT 0,
    late INTEGER NOT NULL DEFAULT 0,
    first_peak REAL NOT NULL DEFAULT 0,
    threats_seen INTEGER NOT NULL DEFAULT 0,
    pinged_at REAL,
    claimed_by INTEGER,
    outcome TEXT,
    outcome_at REAL,
    actions TEXT NOT NULL DEFAULT '[]',
    PRIMARY KEY (server, id)
) STRICT;
CREATE INDEX cases_due ON cases (server) WHERE shown < version;
CREATE INDEX cases_by_time ON cases (server, last_at);

CREATE TABLE slow_modes (
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    earlier INTEGER NOT NULL,
    applied INTEGER NOT NULL,
    until REAL NOT NULL,
    PRIMARY KEY (server, channel)
) STRICT, WITHOUT ROWID;
