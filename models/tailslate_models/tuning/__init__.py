"""Measuring and tuning a served model, with NVIDIA's perf_analyzer and Model Analyzer."""
