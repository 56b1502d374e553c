#include "tools/build/orders.h"

#include "support/files.h"
#include "targets/cpu/processor.h"

#include <llvm-c/TargetMachine.h>
#include <string.h>

Order order_for(const Plan *plan, const JobSpec *spec) {
    const Permutation *permutation = &spec->permutation;
    const BuildOptions *build = &plan->request.build;
    return (Order){.line = permutation->location,
                   .source = permutation->source,
                   .path = permutation->path,
                   .words = spec->words,
                   .header_name = build->writes_reflection_headers ? path_file_name(spec->stem) : NULL,
                   .wants_reflection = build->writes_reflection,
                   .output = spec->path,
                   .stem = spec->stem,
                   .cache = build->cache};
}

void put_order(WireWriter *writer, const Order *order) {
    const uint32_t numbers[] = {order->job, order->line.line, order->line.column, order->wants_reflection,
                                order->only_looks_up};
    const char *texts[] = {order->line.file, order->source, order->path, order->header_name,
                           order->output,    order->stem,   order->cache};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_u32(writer, numbers[i]);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_string(writer, texts[i]);
    put_digest(writer, order->request);
    put_words(writer, &order->words.preprocessor);
    put_words(writer, &order->words.others);
}

Order take_order(Arena *arena, WireReader *reader) {
    Order order = {take_u32(reader)};
    order.line.line = take_u32(reader);
    order.line.column = take_u32(reader);
    order.wants_reflection = take_u32(reader);
    order.only_looks_up = take_u32(reader);
    order.line.file = take_string(reader);
    order.source = take_bytes(reader).items;
    order.path = take_bytes(reader).items;
    order.header_name = take_string(reader);
    order.output = take_string(reader);
    order.stem = take_string(reader);
    order.cache = take_string(reader);
    order.request = take_digest(reader);
    order.words.preprocessor = take_words(arena, reader);
    order.words.others = take_words(arena, reader);
    return order;
}

void put_task(WireWriter *writer, const Orders *orders) {
    put_digest(writer, program_digest());
    put_u32(writer, orders->count);
    vec_each(order, orders)
        put_order(writer, order);
}

Orders take_task(Arena *arena, WireReader *reader) {
    Orders orders = {0};
    reader->is_broken |= !digests_equal(take_digest(reader), program_digest());
    for (uint32_t count = take_u32(reader); orders.count < count && !reader->is_broken;)
        vec_push(arena, &orders, take_order(arena, reader));
    return orders;
}

bool names_this_machine(const CompileWords *words) {
    vec_each(word, &words->others)
        if (strcmp(*word, "-mcpu=" NATIVE_PROCESSOR) == 0)
            return true;
    return false;
}

void hash_order(Hasher *hasher, const Order *order) {
    static const char *processor, *features;
    Digest program = program_digest();
    hash_bytes(hasher, &program, sizeof program);
    hash_words(hasher, &order->words.others);
    hash_text(hasher, order->source);
    hash_bytes(hasher, &order->wants_reflection, sizeof order->wants_reflection);
    if (order->header_name)
        hash_text(hasher, order->header_name);
    if (!names_this_machine(&order->words))
        return;
    processor = processor ? processor : LLVMGetHostCPUName();
    features = features ? features : LLVMGetHostCPUFeatures();
    hash_text(hasher, processor);
    hash_text(hasher, features);
}

void put_products(WireWriter *writer, const Products *products) {
    for (ProductKind kind = 0; kind < PRODUCT_COUNT; kind++)
        put_bytes(writer, products->files[kind]);
    put_string(writer, products->pdb_name);
    put_bytes(writer, products->messages);
}

Products take_products(WireReader *reader) {
    Products products;
    for (ProductKind kind = 0; kind < PRODUCT_COUNT; kind++)
        products.files[kind] = take_bytes(reader);
    products.pdb_name = take_string(reader);
    products.messages = take_bytes(reader);
    reader->is_broken |= products.pdb_name && strpbrk(products.pdb_name, "/\\");
    return products;
}

void put_report(WireWriter *writer, const Report *report) {
    put_u32(writer, report->job);
    put_digest(writer, report->request);
    put_u32(writer, report->outcome);
    put_u32(writer, report->microseconds);
    put_u32(writer, (uint32_t)report->cache_error);
    put_bytes(writer, report->questions);
    put_digest(writer, report->keys.tokens);
    put_digest(writer, report->keys.exact);
    put_bytes(writer, report->first_messages);
    put_products(writer, &report->products);
    put_digest(writer, report->pdb_digest);
}

Report take_report(WireReader *reader) {
    Report report = {take_u32(reader)};
    report.request = take_digest(reader);
    report.outcome = take_u32(reader);
    report.microseconds = take_u32(reader);
    report.cache_error = (int)take_u32(reader);
    report.questions = take_bytes(reader);
    report.keys.tokens = take_digest(reader);
    report.keys.exact = take_digest(reader);
    report.first_messages = take_bytes(reader);
    report.products = take_products(reader);
    report.pdb_digest = take_digest(reader);
    return report;
}
