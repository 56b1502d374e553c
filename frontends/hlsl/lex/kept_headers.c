#include "frontends/hlsl/lex/kept_headers.h"

#include "frontends/hlsl/lex/lexer.h"
#include "frontends/limits.h"

#include <string.h>

// Clang stops at 200 levels of includes, and that is left to it.
enum { MOST_READINGS = 16, MOST_DEPTH = 100, MOST_RESERVED_TOKENS = 1 << 17 };
enum { MATRIX_FLAGS = TOKEN_FLAG_ROW_MAJOR | TOKEN_FLAG_COLUMN_MAJOR };

typedef struct KeptFile {
    const char *path, *text;
    size_t size;
    uint64_t identity;
    Word *once;                                    // stands for its #pragma once, as if that defined a macro
    const struct Reading *readings[MOST_READINGS]; // the last used comes first
    uint32_t run, start;                           // its position in that run, or 0
} KeptFile;

// Tokens whose positions count from their file's start, or those of a pragma.
typedef struct Piece {
    const KeptFile *file; // NULL for a pragma
    const Token *tokens;
    uint32_t count;
} Piece;

typedef struct Test {
    Word *word;
    const Name *definition;
    uint32_t earlier; // the word's last_test before this one
} Test;

typedef struct Effect {
    Word *word;
    const Name *definition;
    const KeptMacro *macro;
} Effect;

typedef struct Include {
    const char *spelling;
    KeptFile *file;
    uint32_t depth; // how many files were open
    bool is_angled, is_entered;
} Include;

typedef struct Events {
    Vec(Test) tests;
    Vec(Effect) effects;
    Vec(Include) includes;
    Vec(Piece) pieces;
} Events;

typedef struct Reading {
    Events events;
    uint32_t depth;           // at which the header was; 1 for a main file
    uint32_t included_tokens; // of a main file
    Effort effort;
} Reading;

typedef struct OpenFile {
    KeptFile *file;                            // NULL for the predefined macros
    bool is_read;                              // a reading is being made of it
    uint32_t tests, effects, includes, pieces; // of the log, at its start
    Effort effort;
} OpenFile;

typedef struct HeaderLog {
    KeptHeaders *kept;
    Events events; // of the whole run. Each open file's are those from its start on.
    Vec(OpenFile) open;
    WordVec starts;        // of the open files
    uint32_t tokens;       // how many are in pieces, or need not be
    uint32_t tests_before; // the innermost reading; UINT32_MAX if none is being made
    bool is_stopped;
    const char *main_text; // until the predefined macros end
} HeaderLog;

static HeaderObserver *observer_of(const Lexer *lexer) {
    return preprocessor_observer(lexer->preprocessor);
}

static bool is_reading(const HeaderLog *log) {
    return log->tests_before != UINT32_MAX;
}

// A spoiled file spoils all around it, so only the innermost need be asked.
static void find_innermost_reading(HeaderLog *log) {
    bool is_read = log->open.count && vec_last(&log->open).is_read;
    log->tests_before = is_read ? vec_last(&log->open).tests : UINT32_MAX;
}

void spoil_open_readings(Lexer *lexer) {
    if (!lexer->log)
        return;
    vec_each(open, &lexer->log->open)
        open->is_read = false;
    find_innermost_reading(lexer->log);
}

void stop_header_log(Lexer *lexer) {
    spoil_open_readings(lexer);
    lexer->log->is_stopped = true;
}

void begin_header_log(Lexer *lexer, const SourceFile *main_file) {
    lexer->log = arena_new(lexer->arena, HeaderLog);
    *lexer->log = (HeaderLog){lexer->kept, .tests_before = UINT32_MAX, .main_text = main_file->data};
    lexer->kept->run++;
    lexer->tokens.items = lexer->kept->tokens.items;
    lexer->tokens.capacity = lexer->kept->tokens.capacity;
}

void end_header_log(Lexer *lexer) {
    vec_each(test, &lexer->log->events.tests)
        test->word->last_test = 0;
    vec_each(effect, &lexer->log->events.effects) {
        effect->word->definition = NULL;
        effect->word->macro = NULL;
    }
    if (lexer->tokens.count < MOST_RESERVED_TOKENS)
        vec_reserve(lexer->kept->arena, &lexer->kept->tokens, lexer->tokens.count);
    lexer->log = NULL;
}

// Macros

bool must_log_test(const Lexer *lexer, const Word *word) {
    return is_reading(lexer->log) && word->last_test <= lexer->log->tests_before;
}

void log_test(Lexer *lexer, Word *word) {
    Events *events = &lexer->log->events;
    if (!must_log_test(lexer, word))
        return;
    vec_push(lexer->arena, &events->tests, {word, word->definition, word->last_test});
    word->last_test = events->tests.count;
}

// What it was before counts as tested, since another definition draws a warning.
static void log_effect(Lexer *lexer, Effect effect) {
    log_test(lexer, effect.word);
    vec_push(lexer->arena, &lexer->log->events.effects, effect);
    effect.word->definition = effect.definition;
    effect.word->macro = effect.macro;
}

void log_definition(Lexer *lexer, Word *word, const char *text, size_t length, const KeptMacro *macro) {
    Arena *arena = lexer->kept->arena;
    KeptMacro *kept = macro && is_reading(lexer->log) ? arena_copy(arena, macro, sizeof *macro) : NULL;
    if (kept) {
        kept->file_start = &vec_last(&lexer->log->open).file->start;
        kept->tokens = arena_copy(arena, macro->tokens,
                                  (macro->parameter_count + macro->token_count) * sizeof *macro->tokens);
    }
    log_effect(lexer, (Effect){word, text ? lexer_intern(lexer, text, length) : NULL, kept});
}

// Tokens

static void log_tokens(Lexer *lexer) {
    HeaderLog *log = lexer->log;
    uint32_t first = log->tokens, count = lexer->tokens.count - first;
    log->tokens = lexer->tokens.count;
    if (!count || !is_reading(log))
        return;
    const KeptFile *file = vec_last(&log->open).file;
    const HeaderObserver *observer = observer_of(lexer);
    Token *tokens = arena_copy(log->kept->arena, lexer->tokens.items + first, count * sizeof *tokens);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = observer_file_position(observer, tokens[i].position);
        lexer->tokens.items[first + i].position = position; // which spares the next reader the search
        tokens[i].position = position - vec_last(&log->starts);
        tokens[i].flags &= ~MATRIX_FLAGS;
        if (tokens[i].position >= file->size)
            spoil_open_readings(lexer);
    }
    vec_push(lexer->arena, &log->events.pieces, {file, tokens, count});
}

void log_pragma(Lexer *lexer, const Token *tokens, size_t count) {
    HeaderLog *log = lexer->log;
    log_tokens(lexer);
    if (is_reading(log))
        vec_push(lexer->arena, &log->events.pieces,
                 {NULL, arena_copy(log->kept->arena, tokens, count * sizeof *tokens), (uint32_t)count});
}

static void append_piece(Lexer *lexer, const Piece *piece) {
    vec_reserve(lexer->arena, &lexer->tokens, lexer->tokens.count + piece->count);
    Token *to = lexer->tokens.items + lexer->tokens.count;
    uint32_t start = piece->file->start;
    uint8_t flags = lexer->matrix_flags;
    for (uint32_t i = 0; i < piece->count; i++) {
        to[i] = piece->tokens[i];
        to[i].position += start;
        to[i].flags |= flags;
    }
    lexer->tokens.count += piece->count;
}

// Files

static KeptFile *kept_file(Lexer *lexer, FoundFile found) {
    KeptHeaders *kept = lexer->kept;
    const SourceFile *source = found.path ? sources_find(lexer->diagnostics->sources, found.path) : NULL;
    if (!source)
        return NULL;
    KeptFile *file = keymap_get(&kept->files, source->path, strlen(source->path));
    if (file && file->run == kept->run)
        return file;
    if (!file || file->identity != found.identity || file->size != source->size ||
        memcmp(file->text, source->data, source->size) != 0) {
        const char *once =
            arena_printf(lexer->arena, "#pragma once %llx", (unsigned long long)found.identity);
        file = arena_new(kept->arena, KeptFile);
        *file = (KeptFile){arena_strdup(kept->arena, source->path),
                           arena_copy(kept->arena, source->data, source->size), source->size, found.identity,
                           (Word *)intern_name(lexer, once)};
        keymap_put(kept->arena, &kept->files, source->path, strlen(source->path), file);
    }
    file->run = kept->run;
    file->start = 0;
    return file;
}

void log_include(Lexer *lexer, const char *spelling, bool is_angled, FoundFile found) {
    HeaderLog *log = lexer->log;
    KeptFile *file = kept_file(lexer, found);
    if (!file || log->open.count > MOST_DEPTH)
        spoil_open_readings(lexer);
    if (!file || !is_reading(log))
        return;
    log_test(lexer, file->once);
    vec_push(lexer->arena, &log->events.includes,
             {intern_name(lexer, spelling)->text, file, log->open.count, is_angled});
}

void log_once(Lexer *lexer) {
    const KeptFile *file = vec_last(&lexer->log->open).file;
    if (file && lexer->log->open.count > 1)
        log_effect(lexer, (Effect){file->once, &file->once->name});
}

// Up to the first that differs, these are the very files that lexing the header would open.
static bool finds_same_files(Lexer *lexer, const Reading *reading) {
    HeaderLog *log = lexer->log;
    uint32_t depth = log->starts.count, paths = lexer->open_files.count;
    bool is_same = true;
    for (uint32_t i = 0; is_same && i < reading->events.includes.count; i++) {
        const Include *include = &reading->events.includes.items[i];
        log->starts.count = depth + include->depth - reading->depth;
        lexer->open_files.count = paths + include->depth - reading->depth;
        FoundFile found = observer_find(observer_of(lexer), log->starts.items, log->starts.count,
                                        include->spelling, include->is_angled);
        KeptFile *file = include->file;
        is_same = kept_file(lexer, found) == file && !lexer->file_of_other_case;
        if (!is_same || !include->is_entered)
            continue;
        if (!file->start)
            file->start = observer_place_found(observer_of(lexer), vec_last(&log->starts));
        vec_push(lexer->arena, &log->starts, file->start);
        vec_push(lexer->arena, &lexer->open_files, file->path);
    }
    log->starts.count = depth;
    lexer->open_files.count = paths;
    return is_same;
}

static bool fits(Lexer *lexer, const Reading *reading) {
    const Effort *effort = observer_effort(observer_of(lexer));
    if ((reading->depth == 1) != (lexer->log->starts.count == 1))
        return false;
    vec_each(test, &reading->events.tests)
        if (test->word->definition != test->definition)
            return false;
    return effort->steps + reading->effort.steps < MAX_PREPROCESSOR_STEPS / 2 &&
           effort->text_bytes + reading->effort.text_bytes < MAX_PREPROCESSOR_TEXT / 2 &&
           finds_same_files(lexer, reading);
}

// To the readings around it, it is as if the header had been lexed.
static void repeat(Lexer *lexer, const Reading *reading) {
    HeaderLog *log = lexer->log;
    const Events *events = &reading->events;
    for (uint32_t i = 0; is_reading(log) && i < events->tests.count; i++)
        log_test(lexer, events->tests.items[i].word);
    vec_each(effect, &events->effects)
        log_effect(lexer, *effect);
    vec_each(effect, &events->effects)
        observer_set_macro(observer_of(lexer), effect->word);
    vec_each(include, &events->includes) {
        vec_push(lexer->arena, &log->events.includes, *include);
        vec_last(&log->events.includes).depth += log->starts.count - reading->depth;
    }
    vec_each(piece, &events->pieces) {
        vec_push(lexer->arena, &log->events.pieces, *piece);
        if (piece->file)
            append_piece(lexer, piece);
        else
            follow_pragma(lexer, piece->tokens, piece->count);
    }
    log->tokens = lexer->tokens.count;
    if (reading->depth == 1)
        lexer->included_tokens = reading->included_tokens;
    observer_effort(observer_of(lexer))->steps += reading->effort.steps;
    observer_effort(observer_of(lexer))->text_bytes += reading->effort.text_bytes;
}

static void put_first(KeptFile *file, uint32_t from, const Reading *reading) {
    memmove(file->readings + 1, file->readings, from * sizeof *file->readings);
    file->readings[0] = reading;
}

static bool repeat_a_reading(Lexer *lexer, KeptFile *file) {
    for (uint32_t i = 0; i < MOST_READINGS && file->readings[i]; i++) {
        if (fits(lexer, file->readings[i])) {
            put_first(file, i, file->readings[i]);
            repeat(lexer, file->readings[0]);
            return true;
        }
    }
    return false;
}

// Returns whether the file is done with.
static bool open_file(Lexer *lexer, KeptFile *file, bool may_keep) {
    HeaderLog *log = lexer->log;
    const Events *events = &log->events;
    bool is_repeated = may_keep && repeat_a_reading(lexer, file);
    vec_push(lexer->arena, &log->open,
             {file, may_keep && !is_repeated, events->tests.count, events->effects.count,
              events->includes.count, events->pieces.count, *observer_effort(observer_of(lexer))});
    find_innermost_reading(log);
    return is_repeated;
}

bool log_entry(Lexer *lexer, FoundFile found, uint32_t start) {
    HeaderLog *log = lexer->log;
    log_tokens(lexer);
    KeptFile *file = kept_file(lexer, found);
    bool is_header = file && log->open.count,
         may_keep = is_header && !log->is_stopped && log->open.count < MOST_DEPTH;
    if (!may_keep)
        spoil_open_readings(lexer);
    if (file)
        file->start = start;
    // Clang does not know of a #pragma once in what was repeated.
    bool is_done = is_header && file->once->definition;
    if (is_reading(log))
        vec_last(&log->events.includes).is_entered = !is_done;
    vec_push(lexer->arena, &log->starts, start);
    return open_file(lexer, file, may_keep && !is_done) || is_done;
}

#define copy_tail(arena, to, from, first) \
    ((to)->count = (from)->count - (first), \
     (to)->items = (to)->count \
                       ? arena_copy(arena, (from)->items + (first), (to)->count * sizeof *(from)->items) \
                       : NULL)

static const Reading *finish_reading(Lexer *lexer, const OpenFile *open) {
    Arena *arena = lexer->kept->arena;
    const Events *all = &lexer->log->events;
    const Effort *effort = observer_effort(observer_of(lexer));
    Reading *reading = arena_new(arena, Reading);
    *reading = (Reading){
        .depth = lexer->log->open.count,
        .included_tokens = lexer->included_tokens,
        .effort = {effort->steps - open->effort.steps, effort->text_bytes - open->effort.text_bytes}};
    Events *own = &reading->events;
    uint32_t tests = 0;
    for (uint32_t i = open->tests; i < all->tests.count; i++)
        tests += all->tests.items[i].earlier <= open->tests;
    own->tests.items = arena_array(arena, Test, tests);
    for (uint32_t i = open->tests; i < all->tests.count; i++)
        if (all->tests.items[i].earlier <= open->tests)
            own->tests.items[own->tests.count++] = all->tests.items[i];
    copy_tail(arena, &own->effects, &all->effects, open->effects);
    copy_tail(arena, &own->includes, &all->includes, open->includes);
    copy_tail(arena, &own->pieces, &all->pieces, open->pieces);
    return reading;
}

// Clang enters the main file first, and the predefined macros from there. So its reading begins after them.
static bool reopen_main_file(Lexer *lexer) {
    HeaderLog *log = lexer->log;
    KeptFile *file = vec_pop(&log->open).file;
    bool is_as_saved = file && sources_find(lexer->diagnostics->sources, file->path)->data == log->main_text;
    log->main_text = NULL;
    return open_file(lexer, file, is_as_saved && !log->is_stopped && !lexer->tokens.count);
}

bool log_exit(Lexer *lexer) {
    HeaderLog *log = lexer->log;
    if (!log->open.count)
        return false;
    log_tokens(lexer);
    const OpenFile *open = &vec_last(&log->open);
    if (open->is_read)
        put_first(open->file, MOST_READINGS - 1, finish_reading(lexer, open));
    log->open.count--;
    log->starts.count--;
    find_innermost_reading(log);
    return log->open.count == 1 && log->main_text && reopen_main_file(lexer);
}
