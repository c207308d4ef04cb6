-- The views that every other query reads. Variable: files, the spool files.

-- Every readable line. A hook and a transcript may each have recorded the same event.
CREATE VIEW spool_lines AS
SELECT
    id, ts, type, coalesce(agent, '') AS agent, session, coalesce(project, '') AS project,
    coalesce(source, '') AS source, coalesce(name, '') AS name, coalesce(target, '') AS target,
    coalesce(outcome, '') AS outcome, coalesce(text, '') AS text, coalesce(origin, '') AS origin,
    coalesce(subagent, '') AS subagent, data, filename AS file
FROM read_json(
    getvariable('files'), format = 'newline_delimited', ignore_errors = true, filename = true,
    hive_partitioning = false,
    columns = {
        id: 'VARCHAR', ts: 'DOUBLE', type: 'VARCHAR', agent: 'VARCHAR', session: 'VARCHAR', project: 'VARCHAR',
        source: 'VARCHAR', name: 'VARCHAR', target: 'VARCHAR', outcome: 'VARCHAR', text: 'VARCHAR',
        origin: 'VARCHAR', subagent: 'VARCHAR', data: 'JSON'
    }
)
WHERE id IS NOT NULL AND type IS NOT NULL AND session IS NOT NULL AND ts BETWEEN 0 AND 1e11;

-- Tool calls. Hooks and transcripts give a call the same id; the best-informed record wins.
CREATE VIEW calls AS
SELECT *, '' AS twin
FROM spool_lines
WHERE type = 'tool'
QUALIFY row_number() OVER (
    PARTITION BY id ORDER BY outcome = 'unknown', source != 'transcript', outcome = 'ok', ts, session
) = 1;

-- All else. Here the ids differ, so a hook's nth record of some words pairs with the transcript's nth.
-- The pair keeps the hook's id, which was known first. A fork copies the transcript's ids, so it counts once.
CREATE VIEW messages AS
WITH numbered AS (
    SELECT
        *, row_number() OVER (PARTITION BY session, words, source ORDER BY ts, id) AS nth
    FROM (
        SELECT *, CASE
            WHEN type IN ('prompt', 'reply') THEN hash(type, text)
            WHEN type = 'skill' THEN hash(type, name, text)
            WHEN type IN ('interrupt', 'compaction') THEN hash(type)
            ELSE hash(id)
        END AS words
        FROM spool_lines
        WHERE type != 'tool'
        QUALIFY row_number() OVER (PARTITION BY session, id, source ORDER BY ts DESC) = 1
    )
), paired AS (
    SELECT *, max(id) FILTER (source = 'transcript') OVER pair AS transcript_id,
        max(origin) FILTER (source = 'transcript') OVER pair AS transcript_origin
    FROM numbered
    WINDOW pair AS (PARTITION BY session, words, nth)
    QUALIFY row_number() OVER (pair ORDER BY source = 'transcript') = 1
)
SELECT
    * EXCLUDE (words, nth, transcript_id, transcript_origin) REPLACE (coalesce(transcript_origin, origin) AS origin),
    coalesce(nullif(transcript_id, id), '') AS twin
FROM paired
QUALIFY row_number() OVER (PARTITION BY coalesce(transcript_id, id) ORDER BY source = 'transcript', session) = 1;

CREATE VIEW events AS
SELECT * FROM calls UNION ALL SELECT * FROM messages;
