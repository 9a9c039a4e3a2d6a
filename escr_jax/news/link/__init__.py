"""The second stage links mentions within and across articles, and joins articles into stories."""
