"""Arrays in, arrays out. Nothing here draws."""
