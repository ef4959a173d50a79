"""What finding the credits costs, beside baselines in the same run."""
