"""The built-in pipelines. They use the same contract as any plug-in."""
