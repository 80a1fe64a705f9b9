"""A long question as short ones, of which one picks the members that another is about."""
