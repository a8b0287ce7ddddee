-- A version as rules and webhooks are told of it. A scan that passed bytes which another has refused is
-- never announced as clean.
CREATE OR ALTER VIEW mailroom.announced_version AS
SELECT id, workspace_id, document_id, number, origin, job_id, size, sha256, content_type, gate,
  blob_id, signature, engine_name, engine_version, signature_version, scanned_at,
  CASE WHEN security_status <> 'clean' OR gate = 'open' THEN security_status
    WHEN gate_reason = 'malware_found' THEN N'malicious'
    WHEN gate_reason IN ('type_not_allowed', 'active_content') THEN N'rejected'
    ELSE N'unscannable' END AS security_status,
  CASE security_status WHEN 'clean' THEN gate_reason ELSE reason END AS reason
FROM mailroom.gated_version;
