"""Downloads, sharing, copying and deleting."""
