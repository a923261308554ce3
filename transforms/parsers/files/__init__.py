"""Users' own files. Every format becomes a grid of text, and one set of rules reads the grid."""
