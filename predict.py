"""The `escr-predict` command, for use from a checkout. See --help."""

from escr_jax.cli.predict import main

if __name__ == "__main__":
    raise SystemExit(main())
