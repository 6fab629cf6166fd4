from tests.conftest import check, commit, origins


def dead_links(files, root="."):
    """Commit the files, and return the text of each link that a check of their sources calls broken."""
    commit(files)
    return sorted(written for *_, written in origins(check(root, no_external=True)))
