"""What workers do with a document, from start to end. It calls each app in turn, so it lies above them."""
