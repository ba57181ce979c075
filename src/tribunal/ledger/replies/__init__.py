"""What a seat says in a round or in the match: its types, schemas and readers."""
