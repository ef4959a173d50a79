"""Events: what they hold, and how they reach Kafka and webhooks."""
