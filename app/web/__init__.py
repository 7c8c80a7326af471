"""What the survey and the dashboard share: security, error pages and the request's session."""
