-- Narrows an index's table, by its policy searched_for, to the rows that have all these keys, until
-- the transaction ends. A key that ends in * is a prefix.
CREATE OR REPLACE FUNCTION search_for(p_table text, p_workspace_id uuid, p_keys text[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('mailroom.' || p_table, string_agg(
    quote_literal(key_prefix(p_workspace_id) || rtrim(k, '*')) || CASE WHEN k LIKE '%*' THEN ':*' ELSE '' END,
    ' & '), true)
  FROM unnest(p_keys) k;
END $$;
