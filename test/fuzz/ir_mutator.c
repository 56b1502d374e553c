#include "test/fuzz/ir_mutator.h"

#include "frontends/llvm/reader_shim.h"
#include "ir/interface_fields.h"
#include "ir/ops.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define TYPE "(<[0-9]+ x [a-z0-9]+>|i[0-9]+|float|half|double|%dx.types.Handle|ptr addrspace\\(16\\)|\\{\\})"
#define RECORD_END "= !\\{!\".*()\\}$"

enum { MOST_CHANGES = 16 };

typedef enum Word {
    NUMBER,
    OPERAND,
    OPERATION,
    LLVM_TYPE,
    NODE,
    RECORD,
    FIELD,
    ENUMERATOR,
    LINE,
    WORD_COUNT
} Word;

// The first group is what is replaced.
static const char *const PATTERNS[WORD_COUNT] = {
    [NUMBER] = "i[328]+ (-?[0-9]+)",
    [OPERAND] = ("[(,] ?(" TYPE " [%a-z0-9._-]+)[,)]"),
    [OPERATION] = "(@kiln\\.[a-z_0-9]+[.(])",
    [LLVM_TYPE] = "(<[0-9] x |float|half|i64|i16|addrspace\\([1-4]\\)|\\[[0-9]+ x )",
    [NODE] = "[{ ](![0-9]+)[,}]",
    [RECORD] = RECORD_END,
    [FIELD] = "(!\"[a-z_]+\", [^,}\n]+, )",
    [ENUMERATOR] = RECORD_END,
    [LINE] = "^(  (call|store) .*)$",
};

static const char *const NUMBERS[] = {"0",     "1",          "2",           "3",  "4",   "5",
                                      "8",     "9",          "17",          "33", "255", "4096",
                                      "65536", "2147483647", "-2147483648", "-2", "-1"};
static const char *const OPERANDS[] = {"{} zeroinitializer",
                                       "i32 1",
                                       "i32 poison",
                                       "i64 2",
                                       "i16 3",
                                       "i1 true",
                                       "float 1.0",
                                       "double 1.0",
                                       "half 1.0",
                                       "<2 x i32> splat (i32 1)",
                                       "<3 x i32> undef",
                                       "<2 x float> zeroinitializer",
                                       "<3 x float> zeroinitializer",
                                       "<8 x float> poison",
                                       "ptr null",
                                       "ptr addrspace(16) null",
                                       "[2 x <2 x float>] undef"};
static const char *const TYPES[][6] = {
    {"<1 x ", "<2 x ", "<3 x ", "<4 x ", "<5 x ", "<16 x "},
    {"[0 x ", "[1 x ", "[2 x ", "[5 x ", "[70000 x ", "[4000000000 x "},
    {"addrspace(0)", "addrspace(1)", "addrspace(2)", "addrspace(3)", "addrspace(4)", "addrspace(16)"},
    {"i1", "i8", "i16", "i32", "i64", "i128"},
    {"half", "float", "double", "bfloat", "half", "double"}};

typedef struct Mutator {
    Arena *arena;
    Bytes text;
    unsigned seed;
} Mutator;

typedef Vec(const Field *) FieldVec;

static unsigned below(Mutator *mutator, size_t count) {
    return (unsigned)rand_r(&mutator->seed) % count;
}

#define ANY_OF(mutator, array) ((array)[below(mutator, COUNT_OF(array))])

// An empty match at the start if there is none.
static regmatch_t find_any(Mutator *mutator, Word word) {
    static regex_t compiled[WORD_COUNT];
    if (!compiled[word].re_nsub)
        regcomp(&compiled[word], PATTERNS[word], REG_EXTENDED | REG_NEWLINE);
    regmatch_t found[2];
    for (regoff_t from = (regoff_t)below(mutator, mutator->text.count + 1);; from = 0) {
        if (regexec(&compiled[word], mutator->text.items + from, COUNT_OF(found), found, REG_NOTBOL) == 0)
            return (regmatch_t){from + found[1].rm_so, from + found[1].rm_eo};
        if (!from)
            return (regmatch_t){0};
    }
}

static const char *text_of(Mutator *mutator, regmatch_t span) {
    return arena_strndup(mutator->arena, mutator->text.items + span.rm_so, span.rm_eo - span.rm_so);
}

static const char *any_word(Mutator *mutator, Word word) {
    return text_of(mutator, find_any(mutator, word));
}

static const char *any_value(Mutator *mutator, const Field *field) {
    Arena *arena = mutator->arena;
    size_t count = 1;
    switch (field->kind) {
    case FIELD_BOOL: return below(mutator, 4) ? "i1 true" : "i1 false";
    case FIELD_ENUM:
        while (field->enumerators[count])
            count++;
        return arena_printf(arena, "!\"%s\"", field->enumerators[below(mutator, count)]);
    case FIELD_STRING:
    case FIELD_BYTES: return below(mutator, 2) ? "!\"\"" : "!\"main\"";
    case FIELD_FLOAT: return "float -1.0";
    case FIELD_FUNCTION: return "ptr @main";
    case FIELD_TRIPLE:
        return arena_printf(arena, "!{i32 %s, i32 1, i32 %s}", ANY_OF(mutator, NUMBERS),
                            ANY_OF(mutator, NUMBERS));
    case FIELD_TYPE:
    case FIELD_LIST: return below(mutator, 4) ? any_word(mutator, NODE) : "!{}";
    default: return arena_printf(arena, "i32 %s", ANY_OF(mutator, NUMBERS));
    }
}

static const char *with_any_value(Mutator *mutator, const Field *field) {
    return arena_printf(mutator->arena, "!\"%s\", %s", field->name, any_value(mutator, field));
}

static bool is_in(Arena *arena, const Field *field, const char *text) {
    return strstr(text, arena_printf(arena, "!\"%s\",", field->name));
}

// The kind of record that has most of the fields in `text`.
static void find_shape(Arena *arena, const RecordShape *shape, const char *text, FieldVec *best,
                       uint32_t *most) {
    FieldVec fields = {0};
    uint32_t count = 0;
    for (const Field *field = shape->fields; field->name; field++) {
        vec_push(arena, &fields, field);
        count += is_in(arena, field, text);
        if (field->record)
            find_shape(arena, field->record, text, best, most);
    }
    if (count >= *most)
        *best = fields, *most = count;
}

// Any field for the record that ends at `end`, which replaces one of its name; or only one of an enumeration.
static const char *any_field(Mutator *mutator, regoff_t end, bool is_enumeration) {
    const char *before = text_of(mutator, (regmatch_t){0, end}), *line = strrchr(before, '\n');
    FieldVec fields = {0};
    uint32_t most = 0;
    find_shape(mutator->arena, &INTERFACE_SHAPE, line ? line : before, &fields, &most);
    find_shape(mutator->arena, &DATA_TYPE_SHAPE, line ? line : before, &fields, &most);
    const Field *field = fields.items[below(mutator, fields.count)];
    for (int tries = 0; is_enumeration && field->kind != FIELD_ENUM && tries < 64; tries++)
        field = fields.items[below(mutator, fields.count)];
    return arena_printf(mutator->arena, ", %s", with_any_value(mutator, field));
}

static const char *replacement_for(Mutator *mutator, Word word, regmatch_t span) {
    Arena *arena = mutator->arena;
    const char *old = text_of(mutator, span);
    switch (word) {
    case NUMBER:
        return below(mutator, 4) ? ANY_OF(mutator, NUMBERS) : arena_printf(arena, "%u", below(mutator, 256));
    case OPERAND: return below(mutator, 2) ? any_word(mutator, OPERAND) : ANY_OF(mutator, OPERANDS);
    case OPERATION:
        return arena_printf(arena, "@kiln.%s%c", op_info(1 + below(mutator, OP_COUNT - 1))->name,
                            old[strlen(old) - 1]);
    case LLVM_TYPE: return ANY_OF(mutator, TYPES[strcspn("<[ai", (char[]){*old, 0})]);
    case NODE: return below(mutator, 8) ? any_word(mutator, NODE) : "null";
    case RECORD:
    case ENUMERATOR: return any_field(mutator, span.rm_so, word == ENUMERATOR);
    case LINE: return below(mutator, 2) ? "" : arena_printf(arena, "%s\n%s", old, any_word(mutator, LINE));
    default: return "";
    }
}

// A type or an operation changes in all of the code, so that its uses still agree.
static bool change_word(Mutator *mutator, Word word) {
    regmatch_t span = find_any(mutator, word);
    if (!span.rm_eo)
        return false;
    const char *old = text_of(mutator, span), *new = replacement_for(mutator, word, span),
               *rest = mutator->text.items;
    const char *metadata = strstr(rest, "\n!"), *found = rest + span.rm_so;
    bool is_everywhere = word == LLVM_TYPE || word == OPERATION;
    Bytes changed = {0};
    for (found = is_everywhere ? strstr(rest, old) : found;
         found && (!is_everywhere || !metadata || found < metadata);
         found = is_everywhere ? strstr(rest, old) : NULL) {
        bytes_printf(mutator->arena, &changed, "%.*s%s", (int)(found - rest), rest, new);
        rest = found + strlen(old);
    }
    bytes_append_text(mutator->arena, &changed, rest);
    mutator->text = changed;
    return true;
}

Bytes mutate_ir(Arena *arena, Bytes text, unsigned seed) {
    Mutator mutator = {arena, {arena_strndup(arena, text.items, text.count)}, seed};
    mutator.text.count = strlen(mutator.text.items);
    for (int tries = 0; tries < MOST_CHANGES; tries++)
        if (change_word(&mutator, below(&mutator, WORD_COUNT)) && below(&mutator, 3))
            break;
    return mutator.text;
}

static void ignore_error(void *user, unsigned line, unsigned column, const char *message) {
    (void)user, (void)line, (void)column, (void)message;
}

Bytes assemble_ir(Arena *arena, Bytes text) {
    Bytes bitcode = {0};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef llvm = llvm_parse(context, text.items, text.count, ignore_error, NULL);
    if (llvm && !LLVMVerifyModule(llvm, LLVMReturnStatusAction, NULL)) {
        LLVMMemoryBufferRef written = LLVMWriteBitcodeToMemoryBuffer(llvm);
        bytes_append(arena, &bitcode, LLVMGetBufferStart(written), LLVMGetBufferSize(written));
        LLVMDisposeMemoryBuffer(written);
    }
    LLVMContextDispose(context);
    return bitcode;
}
