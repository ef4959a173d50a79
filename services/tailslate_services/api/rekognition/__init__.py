"""Amazon Rekognition Video's wire protocol, served from ordinary jobs."""
