// A job as a worker gets it, with all that it needs but the files; and what comes of it.
#pragma once

#include "tools/build/plan.h"
#include "tools/build/wire.h"

typedef struct Order {
    uint32_t job;
    Digest request;            // of the job, for the report
    Location line;             // of the manifest
    const char *source, *path; // as in Permutation
    CompileWords words;
    const char *header_name; // of the reflection header, without its extension; or NULL
    bool wants_reflection;
    bool only_looks_up;        // in the cache
    const char *output, *stem; // as JobSpec's paths; NULL if the products are to be sent back
    const char *cache;         // or NULL
} Order;

typedef Vec(Order) Orders;

Order order_for(const Plan *plan, const JobSpec *spec);
void put_order(WireWriter *writer, const Order *order);
Order take_order(Arena *arena, WireReader *reader);

// A task is the orders of one permutation, one for each target. Another build of Kiln takes it for broken.
void put_task(WireWriter *writer, const Orders *orders);
Orders take_task(Arena *arena, WireReader *reader);

// Whether the words ask for code that suits only this machine's processor.
bool names_this_machine(const CompileWords *words);

// Adds what an output depends on beside its inputs, the preprocessor's words and its own path.
void hash_order(Hasher *hasher, const Order *order);

typedef enum ProductKind {
    PRODUCT_PDB,
    PRODUCT_REFLECTION,
    PRODUCT_HEADER,
    PRODUCT_CODE,
    PRODUCT_COUNT
} ProductKind;

// All that compiling gives, once preprocessing is done. What was not asked for is empty.
typedef struct Products {
    Bytes files[PRODUCT_COUNT];
    const char *pdb_name; // or NULL
    Bytes messages;
} Products;

void put_products(WireWriter *writer, const Products *products);
Products take_products(WireReader *reader);

// `tokens` names products without messages, which any job with the same tokens can take. `exact` names those
// with messages, since they cite places and show lines.
typedef struct ResultKeys {
    Digest tokens, exact;
} ResultKeys;

typedef enum Outcome {
    OUTCOME_PENDING,
    OUTCOME_SKIPPED, // of another shard, or a repeated line
    OUTCOME_CURRENT,
    OUTCOME_COMPILED,
    OUTCOME_CACHED,
    OUTCOME_SHARED,  // copied from a job with the same tokens
    OUTCOME_WAITING, // for such a job
    OUTCOME_FAILED,
    OUTCOME_FAULT,
    OUTCOME_COUNT
} Outcome;

typedef struct Report {
    uint32_t job;
    Digest request;
    Outcome outcome; // OUTCOME_PENDING after a look-up that found nothing
    uint32_t microseconds;
    int cache_error; // an errno, or 0
    Bytes questions; // as for digest_of_inputs
    ResultKeys keys;
    Bytes first_messages; // the preprocessor's, which come before those of the products; or all, on failure
    Products products;    // without the files, if they were written
    Digest pdb_digest;
} Report;

void put_report(WireWriter *writer, const Report *report);
Report take_report(WireReader *reader);
