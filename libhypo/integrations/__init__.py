"""What ties git-hypo to other programs: agent clients, shells and git hooks."""
