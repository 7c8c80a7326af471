"""The services that send participants, and whom to pay."""
