-- Reads the spool once for the stats queries, without the text that they do not need.
CREATE TEMP TABLE slim AS
SELECT * REPLACE (
    CASE WHEN type = 'tool' THEN '' ELSE hash(text)::VARCHAR END AS text,
    CASE WHEN name = 'Skill' THEN target ELSE '' END AS target,
    '' AS project, '' AS file, NULL AS data
)
FROM spool_lines;

CREATE OR REPLACE VIEW spool_lines AS SELECT * FROM slim;
