import random
import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest
from django.db import connection

from claudette.commands.clause_cache import CacheFile
from claudette.documents import analyzers
from claudette.documents import cache as site
from claudette.documents.models import CachedScore, StoredModel
from memnet.cache import cached

ITEMS = [str(number) for number in range(300)]
RIGHT = [item.encode() * 9 for item in ITEMS]
DAMAGE = ["x''", "substr(value, 2)", "zeroblob(length(value))", "CAST(x'ff' AS TEXT)", "7", "NULL", "first"]


def computed(cache):
    """How many items had to be computed for the right result."""
    fresh = []

    def compute(items):
        fresh.extend(items)
        return [item.encode() * 9 for item in items]

    assert cached(cache, "scope", ITEMS, compute) == RIGHT
    return len(fresh)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_value_is_computed_again_once(tmp_path, damage):
    computed(CacheFile(path := tmp_path / "cache"))
    with closing(sqlite3.connect(path)) as database, database:
        first = "(SELECT value AS first FROM entry LIMIT 1)"
        database.execute(f"UPDATE entry SET value = {damage} FROM {first} WHERE entry.rowid > 280")
    assert [computed(CacheFile(path)) for _ in range(2)] == [20, 0]


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_file_is_rebuilt(tmp_path, seed):
    computed(cache := CacheFile(path := tmp_path / "cache"))
    cache._database.close()
    chance, data = random.Random(seed), bytearray(path.read_bytes())
    start, length = chance.randrange(len(data) if seed % 2 else 200), chance.choice([8, 300, 5000])
    data[start : start + length] = chance.randbytes(length)
    path.write_bytes(data)
    assert [computed(CacheFile(path)) for _ in range(3)][-1] == 0


def test_the_site_prefers_what_replaced_a_damaged_value(workspace):
    def run():
        count = computed(cache := site.ClauseCache(workspace.pk))
        rows = [CachedScore(workspace=workspace, run=uuid4(), key=k, value=v) for k, v in cache._new.items()]
        CachedScore.objects.bulk_create(rows)
        return count

    run()
    with connection.cursor() as cursor:
        cursor.execute("UPDATE documents_cachedscore SET value = 'text'")
    assert [run(), run()] == [300, 0]


def test_a_workers_damaged_copy_of_a_retrained_model_is_replaced(workspace):
    file = StoredModel.objects.create(workspace=workspace, data=b"weights")
    analyzers.model_path(file).write_bytes(b"weighty")
    analyzers._checked.clear()  # as in a new process
    assert analyzers.model_path(file).read_bytes() == b"weights"
