"""The job store, on SQLite or PostgreSQL. Each public function is one transaction."""
