"""The types that the API, the client, the database and the services exchange."""
