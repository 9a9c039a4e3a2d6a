-- This is format 2 of the event store. The views are for users: see docs/store.md.

CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('addition', 0);

-- A number is never used twice.
CREATE TABLE stored_documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    numeric INTEGER NOT NULL,  -- whether the id was given as a number
    digest BLOB NOT NULL,  -- a hash of all that was given, which also seeds the sketches
    title TEXT, date TEXT, source TEXT, url TEXT,
    story INTEGER NOT NULL,
    original INTEGER NOT NULL,  -- the number of the first of its copies
    characters INTEGER NOT NULL,
    passed_over TEXT NOT NULL,  -- JSON: the spans that the model did not read
    added INTEGER,  -- the addition that brought it, or null for a new version of a stored article
    language TEXT  -- the ISO 639 code of most of the text that was read
);
CREATE INDEX documents_by_date ON stored_documents (date);
CREATE INDEX documents_by_source ON stored_documents (source);
CREATE INDEX documents_by_url ON stored_documents (url);
CREATE INDEX documents_by_story ON stored_documents (story);
CREATE INDEX documents_by_original ON stored_documents (original);

CREATE TABLE stored_texts (
    document INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    read BLOB,  -- the text with blanks for what was passed over: see store/packing.py
    sentences BLOB NOT NULL,  -- their starts and ends, as little-endian int32
    sketches BLOB NOT NULL,  -- see store/sketches.py and news/read/reads.py
    sketched BLOB,  -- a bit for each mention, and then for each sentence: whether it has sketches
    languages TEXT,  -- each sentence's, with spaces between, or null if all have the document's
    glosses BLOB  -- of its foreign words: see store/packing.py
);

CREATE TABLE stored_mentions (
    document INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL,
    cluster INTEGER NOT NULL,
    text TEXT,  -- null where the views can cut it out of the document's text
    type TEXT,
    sentence_start INTEGER NOT NULL, sentence_end INTEGER NOT NULL,
    judged BLOB NOT NULL,  -- in 255ths: the probability of each status, and the prominence
    event INTEGER,  -- the same for all the mentions of a cluster, once an addition is over
    tie INTEGER NOT NULL,  -- how firmly it is in its event: see store/membership.py
    corrected INTEGER NOT NULL,  -- whether an analyst put it where it is
    PRIMARY KEY (document, start, end)
) WITHOUT ROWID;
CREATE INDEX mentions_by_cluster ON stored_mentions (cluster);
CREATE INDEX mentions_by_event ON stored_mentions (event) WHERE event NOT NULL;

-- A report is what one document says of one event.
-- It belongs to the event of the mention at start and end.
CREATE TABLE stored_reports (
    document INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL,
    is_main INTEGER NOT NULL,
    report BLOB NOT NULL  -- see store/packing.py and news/reports.py
);
CREATE INDEX reports_by_mention ON stored_reports (document, start, end);

CREATE TABLE stored_figures (
    document INTEGER NOT NULL, mention_start INTEGER NOT NULL, mention_end INTEGER NOT NULL,
    kind TEXT NOT NULL, value NUMERIC NOT NULL, text TEXT NOT NULL,
    start INTEGER NOT NULL, end INTEGER NOT NULL
);
CREATE INDEX figures_by_mention ON stored_figures (document, mention_start, mention_end);

CREATE TABLE stored_clusters (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT,  -- null only during the addition that makes it
    born INTEGER NOT NULL,  -- the addition that made it
    change TEXT, changed INTEGER,  -- its latest change, and the addition that made that
    importance REAL,
    status INTEGER,  -- its position in STATUSES of news/describe/ranking.py
    event INTEGER,
    title_length INTEGER  -- Its title is so much of its sentence, unless its description has one.
);
CREATE UNIQUE INDEX clusters_by_key ON stored_clusters (key) WHERE key NOT NULL;
CREATE INDEX clusters_by_event ON stored_clusters (event) WHERE event NOT NULL;

-- Each cluster has a row here, unless it is lone: see store/lone_clusters.py.
CREATE TABLE cluster_descriptions (
    number INTEGER PRIMARY KEY,
    story INTEGER, title TEXT, label TEXT,
    -- The sentence is null where it is just this stretch of a text.
    sentence TEXT, sentence_document INTEGER, sentence_start INTEGER, sentence_end INTEGER,
    documents INTEGER, distinct_documents INTEGER, sources INTEGER,
    first_date TEXT, last_date TEXT, first_report INTEGER,
    source_names TEXT, evidence TEXT  -- JSON
);
CREATE INDEX descriptions_by_story ON cluster_descriptions (story);

-- An event's first columns are those of a cluster and its description. Its status is a word.
CREATE TABLE stored_events (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT UNIQUE, born INTEGER NOT NULL, change TEXT, changed INTEGER,
    story INTEGER, importance REAL, status TEXT, title TEXT, label TEXT,
    sentence TEXT, sentence_document INTEGER, sentence_start INTEGER, sentence_end INTEGER,
    documents INTEGER, distinct_documents INTEGER, sources INTEGER,
    first_date TEXT, last_date TEXT, first_report INTEGER,
    source_names TEXT, evidence TEXT,  -- JSON
    corrected INTEGER NOT NULL DEFAULT 0,  -- whether an analyst has touched it in any way
    own_title TEXT, verdict TEXT,  -- the title and the verdict that an analyst gave
    corrected_facts TEXT NOT NULL DEFAULT '{}',  -- JSON: an analyst's values for the next columns
    corrections TEXT NOT NULL DEFAULT '[]',  -- JSON: the names of all that was corrected
    kind TEXT, date TEXT, place TEXT, region TEXT, country TEXT,
    latitude REAL, longitude REAL, precision TEXT,
    dead INTEGER, injured INTEGER, missing INTEGER,
    displaced INTEGER, arrested INTEGER, participants INTEGER,
    actors TEXT NOT NULL DEFAULT '[]', victims TEXT NOT NULL DEFAULT '[]',  -- JSON
    confidence REAL
);
CREATE INDEX events_by_story ON stored_events (story, kind);
CREATE INDEX events_by_region ON stored_events (region, kind, date) WHERE region NOT NULL;

CREATE TABLE stored_stories (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT UNIQUE,
    born INTEGER NOT NULL,
    own_title TEXT, title TEXT, documents INTEGER, first_date TEXT, last_date TEXT
);

-- These are the keys of what was merged away or left empty. A merged key names its heir, and the
-- key of what was left empty names nothing.
CREATE TABLE former_keys (
    key TEXT PRIMARY KEY, cluster INTEGER, event INTEGER, story INTEGER,
    mentions TEXT  -- JSON: the document and start of each that it had. In a split it follows them.
) WITHOUT ROWID;
CREATE INDEX former_keys_by_cluster ON former_keys (cluster);
CREATE INDEX former_keys_by_event ON former_keys (event);
CREATE INDEX former_keys_by_story ON former_keys (story);

-- These are the pairs of events that an analyst has split. Each pair stands in both orders.
CREATE TABLE apart (one INTEGER, other INTEGER, PRIMARY KEY (one, other)) WITHOUT ROWID;

-- This lists the documents under each search key: see store/search_keys.py.
-- A row may outlive a document that was replaced.
CREATE TABLE postings (key INTEGER, document INTEGER, PRIMARY KEY (key, document)) WITHOUT ROWID;

CREATE VIEW stories AS
SELECT key, coalesce(own_title, title) AS title, documents, first_date, last_date, number
FROM stored_stories;

CREATE VIEW documents AS
SELECT d.id, d.title, d.date, d.source, d.url, s.key AS story, nullif(o.id, d.id) AS copy_of, t.text,
    (
        SELECT e.key FROM stored_reports r JOIN stored_mentions m USING (document, start, end)
        JOIN stored_events e ON e.number = m.event AND e.verdict IS NOT 'reject'
        WHERE r.document = d.number AND r.is_main
    ) AS event,
    d.language
FROM stored_documents d
JOIN stored_texts t ON t.document = d.number
JOIN stored_stories s ON s.number = d.story
JOIN stored_documents o ON o.number = d.original;

CREATE VIEW all_events AS
SELECT e.key, coalesce(e.own_title, e.title) AS title, e.date, e.place, e.country, e.latitude,
    e.longitude, e.actors, e.status, e.label,
    coalesce(e.sentence, (
        SELECT substr(text, e.sentence_start + 1, e.sentence_end - e.sentence_start)
        FROM stored_texts WHERE document = e.sentence_document
    )) AS sentence,
    (SELECT key FROM stored_stories WHERE number = e.story) AS story,
    e.documents, e.distinct_documents, e.sources, e.source_names, e.first_date, e.last_date,
    (SELECT id FROM stored_documents WHERE number = e.first_report) AS first_report,
    e.importance,
    CASE e.changed WHEN (SELECT value FROM meta WHERE name = 'addition')
        THEN e.change ELSE 'same' END AS change,
    e.corrected, e.number,
    e.kind, e.region, e.precision, e.dead, e.injured, e.missing, e.displaced, e.arrested,
    e.participants, e.victims, e.confidence, e.corrections, e.verdict
FROM stored_events e;

CREATE VIEW events AS SELECT * FROM all_events WHERE verdict IS NOT 'reject';

CREATE VIEW rejected AS SELECT * FROM all_events WHERE verdict = 'reject';

-- A cluster has either a description `x`, or else is lone, with a mention `m` in a document `d`.
CREATE VIEW clusters AS
SELECT c.key,
    coalesce(
        e.own_title, e.title, x.title,
        substr(t.text, coalesce(x.sentence_start, m.sentence_start) + 1, c.title_length) || CASE
            WHEN c.title_length
            < coalesce(x.sentence_end - x.sentence_start, m.sentence_end - m.sentence_start)
            THEN ' ...' ELSE ''
        END
    ) AS title,
    e.date, e.place, e.country, e.latitude, e.longitude, coalesce(e.actors, '[]') AS actors,
    CASE c.status WHEN 0 THEN 'happened' WHEN 1 THEN 'planned' WHEN 2 THEN 'reported speech'
        WHEN 3 THEN 'not actual' END AS status,
    coalesce(x.label, substr(t.text, m.start + 1, m.end - m.start)) AS label,
    coalesce(x.sentence, substr(
        t.text,
        coalesce(x.sentence_start, m.sentence_start) + 1,
        coalesce(x.sentence_end - x.sentence_start, m.sentence_end - m.sentence_start)
    )) AS sentence,
    (SELECT key FROM stored_stories WHERE number = coalesce(x.story, d.story)) AS story,
    coalesce(x.documents, 1) AS documents,
    coalesce(x.distinct_documents, 1) AS distinct_documents,
    coalesce(x.sources, d.source != '', 0) AS sources,
    coalesce(
        x.source_names, CASE WHEN d.source != '' THEN json_array(d.source) ELSE '[]' END
    ) AS source_names,
    coalesce(x.first_date, d.date) AS first_date, coalesce(x.last_date, d.date) AS last_date,
    coalesce(d.id, (SELECT id FROM stored_documents WHERE number = x.first_report)) AS first_report,
    c.importance,
    CASE c.changed WHEN (SELECT value FROM meta WHERE name = 'addition')
        THEN c.change ELSE 'same' END AS change,
    coalesce(e.corrected, 0) AS corrected, c.number, e.key AS event
FROM stored_clusters c
LEFT JOIN cluster_descriptions x ON x.number = c.number
LEFT JOIN stored_mentions m ON m.cluster = CASE WHEN x.number IS NULL THEN c.number END
LEFT JOIN stored_documents d ON d.number = m.document
LEFT JOIN stored_texts t ON t.document = coalesce(x.sentence_document, m.document)
LEFT JOIN stored_events e ON e.number = c.event AND e.verdict IS NOT 'reject';

CREATE VIEW mentions AS
SELECT e.key AS event, d.id AS doc, m.start, m.end,
    coalesce(m.text, substr(t.text, m.start + 1, m.end - m.start)) AS text,
    substr(t.text, m.sentence_start + 1, m.sentence_end - m.sentence_start) AS sentence,
    d.date, d.source, c.key AS cluster
FROM stored_mentions m
JOIN stored_clusters c ON c.number = m.cluster
LEFT JOIN stored_events e ON e.number = m.event AND e.verdict IS NOT 'reject'
JOIN stored_documents d ON d.number = m.document
JOIN stored_texts t ON t.document = m.document;

CREATE VIEW figures AS
SELECT e.key AS event, f.kind, f.value, f.text, d.id AS doc, f.start, f.end, d.date, d.source
FROM stored_figures f
JOIN stored_mentions m ON (m.document, m.start, m.end) = (f.document, f.mention_start, f.mention_end)
LEFT JOIN stored_events e ON e.number = m.event AND e.verdict IS NOT 'reject'
JOIN stored_documents d ON d.number = f.document;

-- A cluster's key resolves to the event that holds it, or to itself where there is none.
CREATE VIEW keys AS
SELECT key, key AS current FROM stored_events
UNION ALL SELECT key, key FROM stored_stories
UNION ALL SELECT key, coalesce((SELECT key FROM stored_events WHERE number = c.event), key)
FROM stored_clusters c
UNION ALL SELECT f.key, coalesce(
    (SELECT key FROM stored_events WHERE number = f.event),
    (SELECT key FROM stored_stories WHERE number = f.story),
    (
        SELECT coalesce((SELECT key FROM stored_events WHERE number = c.event), key)
        FROM stored_clusters c WHERE number = f.cluster
    )
) FROM former_keys f;
