"""Small documents of each format, made from their specifications."""
