"""Runs the scaler on Kubernetes, where each pool is a Deployment."""
