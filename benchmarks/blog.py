"""Pages as a content management system writes them, served over https with gzip."""

import gzip
import json
import random
from contextlib import contextmanager

import trustme

from tests.real_servers import free_port, nginx

_WORDS = "garden winter recipe journey market river museum evening harvest letter window bridge the of and a".split()  # noqa: SIM905
_ICON = '<svg class="icon" width="24" height="24" aria-hidden="true"><use href="#icon-arrow"></use></svg>'


@contextmanager
def blog(folder, posts=3000):
    """Yields its URL, and the file with the certificate of its authority."""
    authority, port = trustme.CA(), free_port()
    url, chance = f"https://127.0.0.1:{port}", random.Random(1)
    files = {f"post-{number}/index.html": _post(url, number, posts, chance) for number in range(posts)}
    files["index.html"] = files["post-0/index.html"]
    files |= {f"assets/{number}.{kind}": "/**/" for number in range(8) for kind in ("css", "js")}
    files |= {f"uploads/{number}-{width}.png": "" for number in range(100) for width in (300, 1024)}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(key := folder / "server.pem")
    directives = f"root {folder}; gzip_static on; ssl_certificate {key}; ssl_certificate_key {key};"
    with nginx(directives, port=port, tls=True):
        yield url, folder / "authority.pem"


def _post(url, number, posts, chance):
    def words(count):
        return " ".join(chance.choices(_WORDS, k=count))

    def link(target):
        return f'<a href="{url}/post-{target % posts}/" rel="bookmark">{words(4)}</a>'

    def image():
        name = f"{url}/uploads/{chance.randrange(100)}"
        return (
            f'<figure class="wp-block-image size-large"><img loading="lazy" width="1024" src="{name}-1024.png" alt="" '
            f'srcset="{name}-1024.png 1024w, {name}-300.png 300w" sizes="(max-width: 1024px) 100vw" /></figure>'
        )

    own, title = f"{url}/post-{number}/", words(6)
    assets = "".join(
        f"<link rel='stylesheet' id='s{n}-css' href='{url}/assets/{n}.css?ver=6.7' media='all' />\n"
        f'<script src="{url}/assets/{n}.js?ver=6.7" id="s{n}-js"></script>\n'
        for n in range(8)
    )
    styles = "".join(f".has-colour-{n}{{color:var(--wp--preset--color--{n}) !important;}}" for n in range(200))
    menu = "".join(
        f'<li id="menu-item-{n}" class="menu-item menu-item-type-post_type menu-item-{n}">'
        f'<a href="{url}/post-{n}/">Section {n}</a>{_ICON * (n % 10 == 0)}</li>\n'
        for n in range(80)
    )
    text = "".join(
        f'<h2 class="wp-block-heading" id="part-{n}">{words(4)}</h2>\n<p>{words(90)} {link(chance.randrange(posts))} '
        f"&#8211; <strong>{words(3)}</strong> {words(60)}</p>\n{image() * (n % 3 == 0)}"
        for n in range(8)
    )
    related = "".join(f"<li>{link(5 * number + n)}</li>" for n in range(1, 6))
    return f"""<!DOCTYPE html>\n<html lang="en-US">\n<head profile="//gmpg.org/xfn/11"><meta charset="UTF-8" />
<base href="{own}" /><title>{title} &#8211; A blog</title><link rel="canonical" href="{own}" />
<meta property="og:title" content="{title}" /><meta property="og:url" content="{own}" />
<script type="application/ld+json">{json.dumps({"@id": own, "headline": title, "description": words(60)})}</script>
{assets}<style id='global-styles-inline-css'>{styles}</style></head>
<body class="post-template-default single postid-{number}"><a class="skip-link" href="#content">Skip to content</a>
<svg style="display:none"><symbol id="icon-arrow"><path d="M0 0L24 12L0 24z"/></symbol></svg>
<nav id="site-navigation"><ul class="menu">{menu}</ul></nav><!-- #site-navigation -->
<main id="content"><article id="post-{number}" class="post type-post"><h1>{title}</h1>{text}</article>
<ul class="related">{related}</ul></main>
<form role="search" action="{url}/"><label for="s">Search</label><input type="search" id="s" name="s" /></form>
</body></html>\n<!-- Dynamic page generated in 0.{number} seconds. -->"""
