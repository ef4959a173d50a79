"""The OpenAPI document, which `/docs` shows."""
