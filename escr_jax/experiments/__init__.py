"""Measurements that apply to any model for documents, or to one of its stages."""
