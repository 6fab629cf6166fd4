"""WordPress and MediaWiki as Debian ships them, each on loopback with a database of its own.

They are set up to call no other host. Their pages link other hosts, so check them with `no_external`.
"""

import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.real_servers import find, free_port, wait_for_port

WORDPRESS, MEDIAWIKI = Path("/usr/share/wordpress"), Path("/usr/share/mediawiki")
PASSWORD = "only-for-this-test"


class Application(NamedTuple):
    url: str
    login: dict  # the options that log in as its administrator
    tables: Callable[[], dict[str, set]]  # every row of its database, by table


def has_wordpress():
    return WORDPRESS.is_dir() and find("php") and find("mariadbd")


def has_mediawiki():
    return MEDIAWIKI.is_dir() and find("php")


def _run(*command, stdin=None):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def _server(*command, **variables):
    """PHP's workers outlive their parent, so the whole group is ended."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), env=os.environ | variables, process_group=0, **quiet) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def _php(port, top, router, **variables):
    """With as many workers as Debian gives PHP-FPM."""
    command = find("php"), "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", top, router
    with _server(*command, PHP_CLI_SERVER_WORKERS="5", **variables) as process:
        wait_for_port(port, process)
        yield


_WORDPRESS_ROUTER = """<?php
if (file_exists(__DIR__ . strtok($_SERVER['REQUEST_URI'], '?'))) return false;
unset($_SERVER['PATH_INFO']);
$_SERVER['PHP_SELF'] = $_SERVER['SCRIPT_NAME'] = '/index.php';
require __DIR__ . '/index.php';
"""
_WORDPRESS_SETTINGS = """<?php
const DB_HOST = 'localhost:%(socket)s', DB_NAME = 'blog', DB_USER = 'root', DB_PASSWORD = '';
const WP_HOME = '%(url)s', WP_SITEURL = WP_HOME, WP_DEFAULT_THEME = 'twentytwentyone';
const DISABLE_WP_CRON = true, WP_HTTP_BLOCK_EXTERNAL = true;
$table_prefix = '';
function wp_mail() { return true; }
require_once ABSPATH . 'wp-settings.php';
"""
_WORDPRESS_INSTALLER = """<?php
const WP_INSTALLING = true;
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';
wp_install('Garden', 'gardener', 'gardener@site.example', true, '', '%(password)s');
update_option('permalink_structure', '/%%postname%%/');
"""
_WORDPRESS_WRITER = """<?php
require 'wp-load.php';
wp_set_current_user(1);
foreach (range(1, %(posts)d) as $n) {
    $fault = $n == 7 ? '<a href="/seed-list/">Our seeds</a>' : '';
    $post = wp_insert_post([
        'post_title' => "Week $n", 'post_content' => "We planted $n rows. $fault", 'post_status' => 'publish',
        'post_date' => gmdate('Y-m-d', strtotime("2021-01-01 +$n weeks")), 'tags_input' => 'bed' . intdiv($n, 8),
    ]);
    wp_insert_comment(['comment_post_ID' => $post, 'comment_author' => 'Neighbour', 'comment_content' => 'Well done']);
}
flush_rewrite_rules(false);
"""


@contextmanager
def wordpress(posts):
    """Its post /week-7/ links /seed-list/, which does not exist."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        port, top, socket = free_port(), Path(folder, "blog"), Path(folder, "socket")
        values = {"url": f"http://127.0.0.1:{port}", "socket": socket, "password": PASSWORD, "posts": posts}

        def sql(statement):
            return _run("mariadb", "--no-defaults", "-uroot", "-NS", socket, "-e", statement).splitlines()

        def tables():
            return {name: set(sql(f"SELECT * FROM blog.{name}")) for name in sql("SHOW TABLES FROM blog")}

        data = "--no-defaults", f"--datadir={folder}/data", f"--user={Path(folder).owner()}"
        _run("mariadb-install-db", *data, "--auth-root-authentication-method=normal")
        database = stack.enter_context(_server(find("mariadbd"), *data, "--skip-networking", f"--socket={socket}"))
        while not socket.exists():
            assert database.poll() is None, "MariaDB did not start"
            time.sleep(0.05)
        sql("CREATE DATABASE blog; SET GLOBAL innodb_flush_log_at_trx_commit = 0")
        # Debian links the settings and some libraries into other folders.
        shutil.copytree(WORDPRESS, top, ignore=lambda at, names: [n for n in names if not Path(at, n).exists()])
        (top / "wp-config.php").write_text(_WORDPRESS_SETTINGS % values)
        (top / "router.php").write_text(_WORDPRESS_ROUTER)
        (top / "robots.txt").write_text("")  # WordPress's own would keep a crawler out of its administration
        for script in _WORDPRESS_INSTALLER, _WORDPRESS_WRITER:
            (top / "setup.php").write_text(script % values)
            _run("env", f"HTTP_HOST=127.0.0.1:{port}", "php", "-d", f"include_path={top}", top / "setup.php")
        stack.enter_context(_php(port, top, top / "router.php"))
        login = {"login": values["url"] + "/wp-login.php", "login_field": ["log=gardener", f"pwd={PASSWORD}"]}
        yield Application(values["url"], login, tables)


_MEDIAWIKI_ROUTER = "<?php if ($_SERVER['REQUEST_URI'] != '/robots.txt') return false; http_response_code(404);"


@contextmanager
def mediawiki(pages):
    """Its page "Bed 3" links "Compost", which nobody has written. Two people have edited each page."""
    with tempfile.TemporaryDirectory() as folder:
        port, settings = free_port(), Path(folder, "LocalSettings.php")
        url = f"http://127.0.0.1:{port}"

        def maintain(script, *arguments):
            _run("php", MEDIAWIKI / "maintenance" / script, *arguments)

        def tables():
            with closing(sqlite3.connect(Path(folder, "garden.sqlite"))) as db:
                names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
                return {name: set(db.execute(f'SELECT * FROM "{name}"')) for name in names}

        where = f"--dbpath={folder}", f"--confpath={folder}", f"--server={url}", "--scriptpath=", "--dbname=garden"
        maintain("install.php", *where, "--dbtype=sqlite", "--skins=Vector", f"--pass={PASSWORD}", "Garden", "Gardener")
        with settings.open("a") as file:
            file.write(f"$wgCacheDirectory = '{folder}'; $wgPingback = false; $wgEnableEmail = false;")
        texts = {"Main Page": " ".join(f"[[Bed {n}]]" for n in range(pages))}
        texts |= {f"Bed {n}": f"Beans grow here. {'[[Compost]]' * (n == 3)}" for n in range(pages)}
        for editor in "Sower", "Weeder":
            for title, text in texts.items():
                Path(folder, f"{title}.txt").write_text(f"{text} Tended by {editor}.")
            files = Path(folder).glob("*.txt")
            maintain("importTextFiles.php", f"--conf={settings}", f"--user={editor}", "--rc", "--overwrite", *files)
        maintain("runJobs.php", f"--conf={settings}")
        Path(folder, "router.php").write_text(_MEDIAWIKI_ROUTER)
        with _php(port, MEDIAWIKI, f"{folder}/router.php", MW_CONFIG_FILE=str(settings)):
            fields = ["wpName=Gardener", f"wpPassword={PASSWORD}"]
            yield Application(url, {"login": f"{url}/index.php/Special:UserLogin", "login_field": fields}, tables)
