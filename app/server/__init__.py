"""Running the app: a web server, the job worker beside it, and HTTPS in front."""
