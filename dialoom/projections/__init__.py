"""Other views of a turn's frames: BIO tags (``bio``) and the ARMILU Penman graph (``graph``)."""
