"""Speed and memory. Run each as `python -m benchmarks.NAME`."""
