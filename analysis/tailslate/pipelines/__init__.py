"""The built-in pipelines. They use only what `tailslate` exports."""
