"""nginx and Apache on loopback, each with a configuration and a folder of its own."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

APACHE_MODULES = Path("/usr/lib/apache2/modules")


def find(program):
    return shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for_port(port, process):
    deadline = time.monotonic() + 15
    while True:
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            return
        except ConnectionRefusedError:
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{process.args[0]} did not start") from None
            time.sleep(0.02)


@contextmanager
def running(command, port):
    """Yields the server's URL once it accepts connections."""
    with subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@contextmanager
def nginx(server, http="", log=None, port=None, tls=False):
    """`server` and `http` are directives for those blocks. `log` gets each reply's status and size."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        temporary = (f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        Path(folder, "nginx.conf").write_text(f"""
            daemon off; master_process off; pid {folder}/pid; error_log stderr crit;
            events {{ worker_connections 2048; }}
            http {{
                types {{ text/html html; text/css css; text/javascript js; image/png png; image/svg+xml svg; }}
                default_type application/octet-stream;
                log_format brief '$status $bytes_sent';
                access_log {f"{log} brief" if log else "off"};
                sendfile on; tcp_nopush on; {" ".join(temporary)} {http}
                server {{ listen 127.0.0.1:{port} {"ssl" if tls else ""}; {server} }}
            }}""")
        with running([find("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"], port) as url:
            yield url


@contextmanager
def apache(site):
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # started as root, Apache serves as nobody
        shutil.copytree(site, f"{folder}/site")
        modules = ("mpm_event", "authz_core", "dir", "mime", "filter", "deflate", "alias", "rewrite")
        lines = [f"LoadModule {name}_module {APACHE_MODULES}/mod_{name}.so" for name in modules]
        lines += [f"Listen 127.0.0.1:{port}", f"ServerName 127.0.0.1:{port}", f"DocumentRoot {folder}/site"]
        lines += [f"PidFile {folder}/pid", f"ErrorLog {folder}/errors", "User #65534", "Group #65534"]
        lines += ["TypesConfig /dev/null", "AddType text/html .html", "AddType text/css .css"]
        lines += ["AddOutputFilterByType DEFLATE text/html text/css"]
        lines += [f"<Directory {folder}/site>", "AllowOverride FileInfo", "</Directory>"]
        Path(folder, "httpd.conf").write_text("\n".join(lines))
        with running([find("apache2"), "-d", folder, "-f", "httpd.conf", "-DFOREGROUND"], port) as url:
            yield url
