"""`remit run`: a command whose writes cannot last."""
