"""The Phonotactic Learner of Hayes & Wilson (2008), with exact expected counts.

Read `constraints`, `field`, `accuracy`, `search`, `scan` and `learning` in that order. `grammar` is
the outcome, and `model` joins it to the other families. `tiers`, `tier_finding`, `sample` and
`tier_learning` add projections.
"""
