#include "driver/work_pool.h"

#include <stdlib.h>

typedef struct PooledWork {
    KeptWork work;
    struct PooledWork *next;
} PooledWork;

KeptWork *take_work(WorkPool *pool) {
    if (!pool)
        return NULL;
    mutex_lock(&pool->mutex);
    PooledWork *taken = pool->idle;
    pool->idle = taken ? taken->next : NULL;
    mutex_unlock(&pool->mutex);
    return (KeptWork *)(taken ? taken : calloc(1, sizeof *taken));
}

void put_work_back(WorkPool *pool, KeptWork *work) {
    if (!work)
        return;
    mutex_lock(&pool->mutex);
    ((PooledWork *)work)->next = pool->idle;
    pool->idle = (PooledWork *)work;
    mutex_unlock(&pool->mutex);
}

void close_work_pool(WorkPool *pool) {
    for (PooledWork *each = pool->idle, *next; each; each = next) {
        next = each->next;
        if (each->work.state)
            each->work.close(each->work.state);
        free(each);
    }
    pool->idle = NULL;
}
