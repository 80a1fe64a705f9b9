"""Questions that suppose or plan: what-ifs, figures at a given rate, and what it takes to reach a goal."""
