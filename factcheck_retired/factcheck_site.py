from redis import Redis, RedisError


class SharedCounts:
    def __init__(self, url: str) -> None:
        self._redis = Redis.from_url(url, socket_timeout=0.25, socket_connect_timeout=0.25)

    def add_one(self, key: str, seconds: int) -> tuple[int, int] | None:
        """The count so far, and the seconds until it starts again. None if Redis is down."""
        steps = self._redis.pipeline()
        steps.set(key, 0, ex=seconds, nx=True)
        steps.incr(key)
        steps.ttl(key)
        try:
            _, count, seconds_left = steps.execute()
        except RedisError:
            return None
        return count, seconds_left
