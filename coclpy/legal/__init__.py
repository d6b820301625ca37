"""The steps of `legalise`, each of which removes one kind of type or operation."""
