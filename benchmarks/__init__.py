"""These benchmarks measure speed, memory and quality. Run each as `python -m benchmarks.NAME`."""
