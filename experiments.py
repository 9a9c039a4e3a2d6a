"""The `escr-experiments` command, for use from a checkout. See --help."""

from escr_jax.cli.experiments import main

if __name__ == "__main__":
    raise SystemExit(main())
