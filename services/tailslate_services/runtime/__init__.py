"""What every running service needs: child processes, logs and the replicas' status."""
