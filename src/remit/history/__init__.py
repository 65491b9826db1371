"""What past sessions did: the work behind `remit log`, `remit report` and `remit replay`."""
