"""The database, SQLite or PostgreSQL. A function that takes a `Session` joins the caller's
transaction, and one that takes the `Database` opens its own."""
