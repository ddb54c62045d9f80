"""`a8kit proofread`: from the text of a magazine's page to a listing that its codes prove."""
