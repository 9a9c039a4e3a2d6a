"""The `escr-store` command, for use from a checkout. See --help."""

from escr_jax.cli.store import main

if __name__ == "__main__":
    raise SystemExit(main())
