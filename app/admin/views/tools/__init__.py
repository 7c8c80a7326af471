"""What needs no study: the calculator, the workshop and lexicons."""
