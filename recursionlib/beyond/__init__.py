"""The same method beyond Adam: other English corpora, children's own speech, and Pirahã."""
