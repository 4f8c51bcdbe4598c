"""What a state looks like to a reader. Pure: a state in, a document out."""
