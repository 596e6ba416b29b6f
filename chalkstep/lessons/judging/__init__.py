"""What the pages that judge other lessons’ models share."""
