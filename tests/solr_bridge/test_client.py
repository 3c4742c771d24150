"""The two timeouts, against a socket that stands in for a busy Solr."""

import pickle
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from solr_bridge import SolrError
from solr_bridge.client import Solr

LARGE = "x" * 20_000_000  # More than the sockets' buffers hold.


class Counting(BaseHTTPRequestHandler):
    def do_POST(self):
        size = len(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"bytes": %d}' % size)


def test_a_large_update_may_take_longer_to_send_than_the_connect_timeout():
    with HTTPServer(("127.0.0.1", 0), Counting) as server:
        solr = Solr(f"http://127.0.0.1:{server.server_port}/solr", timeout=300, connect_timeout=0.5)
        threading.Timer(2, server.handle_request).start()
        assert pickle.loads(pickle.dumps(solr)).write("faq/update", LARGE) == {"bytes": len(LARGE) + 2}


def test_an_update_that_is_never_read_ends_with_the_whole_timeout():
    with socket.create_server(("127.0.0.1", 0)) as server:
        solr = Solr(f"http://127.0.0.1:{server.getsockname()[1]}/solr", timeout=2, connect_timeout=1)
        with pytest.raises(SolrError, match="gave no whole answer"):
            solr.write("faq/update", LARGE)


def test_a_connection_that_is_never_set_up_ends_with_the_connect_timeout():
    with socket.create_server(("127.0.0.1", 0)) as server:  # It never answers the TLS handshake.
        solr = Solr(f"https://127.0.0.1:{server.getsockname()[1]}/solr", timeout=300, connect_timeout=0.2)
        with pytest.raises(SolrError, match="cannot be reached"):
            solr.get("admin/info/system")
