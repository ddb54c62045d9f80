"""One module for each kind of request. Each answers from an `DocumentAnalysis`."""
