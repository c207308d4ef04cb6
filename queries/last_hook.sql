-- When each agent's hooks last recorded something.
SELECT agent, max(ts) AS ts FROM spool_lines WHERE source = 'hook' GROUP BY agent;
