-- How often each skill or slash command ran. Parameter: since.
SELECT skill, count(DISTINCT id) AS uses
FROM (
    SELECT id, ts, name AS skill FROM messages WHERE type = 'skill'
    UNION ALL
    SELECT id, ts, target FROM spool_lines WHERE type = 'tool' AND name = 'Skill'
)
WHERE ts >= $since
GROUP BY skill
ORDER BY uses DESC, skill;
