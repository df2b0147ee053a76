import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import pytest

from claudette.reading import ReadError, Source, read
from claudette.reading.isolation import Reader
from claudette.reading.limits import MEGABYTE
from tests.reading.files import TERMS, WRITERS, as_text

SOURCE = Source("terms.txt", as_text(TERMS))


def code_of(reader, source=SOURCE):
    with pytest.raises(ReadError) as caught:
        reader.read(source)
    return caught.value.code


def test_one_child_reads_every_format_and_outlives_a_refusal():
    with Reader() as reader:
        pid = reader.pid
        assert code_of(reader, Source("\udcff.txt", b"")) == "empty"
        for write in WRITERS.values():
            source = Source("terms", write(TERMS))
            assert reader.read(source) == read(source)
        assert reader.pid == pid


def test_a_hang_fails_one_document():
    with Reader(seconds=1.5) as reader:
        os.kill(reader.pid, signal.SIGSTOP)

        assert code_of(reader) == "timeout"
        assert reader.read(SOURCE) == read(SOURCE)


def test_a_crash_fails_one_document():
    with Reader() as reader:
        os.kill(reader.pid, signal.SIGSTOP)
        threading.Timer(0.2, os.kill, (reader.pid, signal.SIGKILL)).start()

        assert code_of(reader) == "crashed"
        assert reader.read(SOURCE) == read(SOURCE)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")
def test_running_out_of_memory_fails_one_document():
    with Reader(memory_bytes=250 * MEGABYTE) as reader:
        assert code_of(reader, Source("wide.html", b"<html>" + b"<i a b c d e f></i>" * 490_000)) == "crashed"
        assert reader.read(SOURCE) == read(SOURCE)


def test_it_works_in_a_daemonic_fork_and_leaves_the_parents_child_alone():
    with Reader() as reader:
        pid = reader.pid
        worker = multiprocessing.get_context("fork").Process(target=reader.read, args=[SOURCE], daemon=True)
        worker.start()
        worker.join()

        assert worker.exitcode == 0
        assert reader.read(SOURCE) == read(SOURCE)
        assert reader.pid == pid


def test_even_a_hung_child_dies_with_its_parent():
    script = """
import os, signal
from claudette.reading import Source
from claudette.reading.isolation import Reader
reader = Reader()
reader.read(Source("a", b"Fees apply."))
os.kill(reader.pid, signal.SIGSTOP)
os.kill(os.getpid(), signal.SIGKILL)
"""
    # The child shares stderr, so this returns only once the child is gone too.
    parent = subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, timeout=30)

    assert (parent.returncode, parent.stderr) == (-signal.SIGKILL, b"")
