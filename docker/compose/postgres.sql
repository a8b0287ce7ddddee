-- Runs once, in psql. The owner is no superuser, so that row-level security binds it too.
\getenv password POSTGRES_PASSWORD
CREATE ROLE mailroom_owner LOGIN CREATEROLE PASSWORD :'password';
CREATE DATABASE mailroom OWNER mailroom_owner;
-- The password is now the owner's alone. The superuser can log in only from inside the container.
ALTER ROLE CURRENT_USER PASSWORD NULL;
