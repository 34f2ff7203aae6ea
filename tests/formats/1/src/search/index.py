CACHE_SECONDS = 60


def find(words, cache, database):
    return cache.get(words) or database.match(words)


def rebuild(database):
    database.swap(database.build("products_next"))
