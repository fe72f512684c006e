"""Times the kit beside its peers: nox -s benchmark."""
