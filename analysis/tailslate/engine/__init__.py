"""The steps that run pipelines over a video: plan, scan and conclude."""
