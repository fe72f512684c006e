"""Working out why an answer is wrong. Where the evidence allows two causes, it names none."""
