"""One module per notebook, each with a dictionary `EXERCISES`. Its names never change."""
