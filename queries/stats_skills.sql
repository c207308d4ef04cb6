-- How often each skill or slash command ran. Parameter: since.
SELECT CASE type WHEN 'skill' THEN name ELSE target END AS skill, count(*) AS uses
FROM events
WHERE (type = 'skill' OR (type = 'tool' AND name = 'Skill')) AND ts >= $since
GROUP BY skill
ORDER BY uses DESC, skill;
