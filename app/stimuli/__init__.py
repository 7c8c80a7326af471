"""Auditing and constructing stimuli, as in section 2.3 of Daland et al. (2011)."""
