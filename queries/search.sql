-- Events that hold all of $words, then those that hold one of $similar (best first). Parameters are in lower case.
WITH folded AS (
    SELECT *, lower(target || ' ' || text) AS content
    FROM spool_lines
    WHERE type IN ('prompt', 'remember', 'skill', 'reply') OR outcome IN ('failed', 'rejected')
), ranked AS (
    SELECT *, CASE
        WHEN list_bool_and([contains(content, word) FOR word IN $words::VARCHAR[]]) THEN 0
        ELSE list_position([contains(content, other) FOR other IN $similar::VARCHAR[]], true)
    END AS rank
    FROM folded
)
SELECT max(ts) AS ts, type, any_value(agent) AS agent, session, project, target, text, rank
FROM ranked
WHERE rank IS NOT NULL
GROUP BY type, session, project, target, text, rank
ORDER BY rank, type NOT IN ('prompt', 'remember'), ts DESC
LIMIT $most;
