"""The list of studies, and the ways to start one."""
