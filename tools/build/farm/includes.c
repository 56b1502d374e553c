#include "tools/build/farm/includes.h"

#include "support/files.h"

#include <string.h>

// With links to folders, a file has paths without end.
enum { DEEPEST_INCLUDE = 200, MOST_FILES = 1 << 14 };

typedef struct Search {
    IncludeFinder *finder;
    Arena *scratch;
    Guess *guess;
    StringVec folders;   // of -I
    StringVec includers; // the folders of the files being read, as HLSL searches them all
} Search;

// The word is that of #include, #include_next and __has_include.
static const StringVec *included_names(IncludeFinder *finder, const Input *input) {
    static const char WORD[] = "include";
    StringVec *names = map_get(&finder->names_by_file, input->twin);
    if (names)
        return names;
    map_put(finder->arena, &finder->names_by_file, input->twin, names = arena_new(finder->arena, StringVec));
    if (!input->answer.text.count)
        return names;
    SourceFile file = decode_text(finder->arena, "", input->answer.text.items, input->answer.text.count);
    for (const char *at = file.data; (at = strstr(at, WORD));) {
        at += strlen(WORD);
        at += strspn(at, "_next");
        at += strspn(at, " \t(");
        size_t length = *at == '"' || *at == '<' ? strcspn(at + 1, "\">\r\n") : 0;
        if (length)
            vec_push(finder->arena, names,
                     path_with_slashes(finder->arena, arena_strndup(finder->arena, at + 1, length)));
    }
    return names;
}

// Returns whether the path is new.
static bool add_path(IncludeFinder *finder, Arena *scratch, Guess *guess, const char *path) {
    const char *normal = path_without_dots(scratch, path);
    if (keymap_get_number(&guess->has_path, normal, strlen(normal)))
        return false;
    keymap_put_number(finder->arena, &guess->has_path, normal, strlen(normal), true);
    vec_push(finder->arena, &guess->paths, arena_strdup(finder->arena, path));
    return true;
}

static void follow_includes(Search *search, const char *path, const Input *input);

static bool visit(Search *search, const char *path, bool ignores_case) {
    Inputs *inputs = search->finder->inputs;
    if (ignores_case) {
        const Input *spelling = input_of(inputs, as_question(search->scratch, ASK_SPELLING, path));
        return !spelling->answer.error && visit(search, spelling->answer.text.items, false);
    }
    const Input *input = input_of(inputs, as_question(search->scratch, ASK_CONTENT, path));
    if (input->answer.error || input->is_stream)
        return false;
    if (search->includers.count < DEEPEST_INCLUDE && search->guess->paths.count < MOST_FILES &&
        add_path(search->finder, search->scratch, search->guess, path))
        follow_includes(search, path, input);
    return true;
}

// Every file that the name can mean counts, since <name> and #include_next pass some over.
static bool visit_name(Search *search, const char *name, bool ignores_case) {
    bool is_found = false;
    for (uint32_t i = search->includers.count; i-- > 0;)
        is_found |= visit(search, path_join(search->scratch, search->includers.items[i], name), ignores_case);
    vec_each(folder, &search->folders)
        is_found |= visit(search, path_join(search->scratch, *folder, name), ignores_case);
    return is_found;
}

static void follow_includes(Search *search, const char *path, const Input *input) {
    vec_push(search->scratch, &search->includers, path_folder(search->scratch, path));
    const StringVec *names = included_names(search->finder, input);
    vec_each(name, names)
        if (!visit_name(search, *name, false))
            visit_name(search, *name, true);
    search->includers.count--;
}

Guess *guess_files(IncludeFinder *finder, const Order *order) {
    Arena scratch = {0};
    Search search = {finder, &scratch};
    Bytes key = {0};
    bytes_append(&scratch, &key, order->path, strlen(order->path) + 1);
    const StringVec *words = &order->words.preprocessor;
    for (uint32_t i = 1; i < words->count; i++)
        if (strcmp(words->items[i - 1], "-I") == 0) {
            vec_push(&scratch, &search.folders, words->items[i]);
            bytes_append(&scratch, &key, words->items[i], strlen(words->items[i]) + 1);
        }
    search.guess = keymap_get(&finder->guesses, key.items, key.count);
    if (!search.guess) {
        keymap_put(finder->arena, &finder->guesses, key.items, key.count,
                   search.guess = arena_new(finder->arena, Guess));
        if (!visit(&search, order->path, false))
            visit(&search, order->path, true);
    }
    arena_free(&scratch);
    return search.guess;
}

void improve_guess(IncludeFinder *finder, const Order *order, Bytes questions) {
    Arena scratch = {0};
    Guess *guess = guess_files(finder, order);
    each_question(question, questions) {
        const Input *input = input_of(finder->inputs, question);
        if (*question == ASK_CONTENT && !input->answer.error && !input->is_stream)
            add_path(finder, &scratch, guess, question + 1);
    }
    arena_free(&scratch);
}
