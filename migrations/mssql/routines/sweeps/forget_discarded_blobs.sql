-- Removes the rows of those deleted blobs, [{"name"}], that the current workspace had discarded.
CREATE OR ALTER PROCEDURE mailroom.forget_discarded_blobs @p_blobs nvarchar(max) AS
BEGIN
  DELETE d FROM OPENJSON(@p_blobs) WITH (name nvarchar(255)) b
  JOIN mailroom.discarded_blob d WITH (FORCESEEK) ON d.id = CAST(RIGHT(b.name, 36) AS uniqueidentifier);
END;
