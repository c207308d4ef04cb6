-- Which calls did guards catch? Newest first.
SELECT data ->> 'rule' AS rule, ts, coalesce(name, '') AS mode, coalesce(target, '') AS target
FROM events
WHERE type = 'guard' AND rule IS NOT NULL
ORDER BY ts DESC, id
