"""Questions about the back office, whose tables have verbs and nouns of their own."""
