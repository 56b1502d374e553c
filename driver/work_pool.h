// The work that a library's calls leave for each other. Each call at one time has its own.
#pragma once

#include "ir/module.h"
#include "support/platform/threads.h"

typedef struct WorkPool {
    Mutex mutex;
    struct PooledWork *idle; // the last used comes first
} WorkPool;

#define NEW_WORK_POOL ((WorkPool){NEW_MUTEX})

KeptWork *take_work(WorkPool *pool);                // NULL if there is no memory, or no pool
void put_work_back(WorkPool *pool, KeptWork *work); // which may be NULL
void close_work_pool(WorkPool *pool);
