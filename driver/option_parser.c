// Matches arguments against the option table, and describes the table for --help.
#include "driver/option_table.h"

#include "support/platform/file_system.h"
#include "support/platform/threads.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

enum { MOST_VALUES = 4, MOST_SPELLINGS = 1024, HELP_COLUMN = 34 };

typedef struct Match {
    const OptionRow *row;
    size_t length;
    bool is_joined_only;
} Match;

static size_t value_count(const OptionRow *row) {
    size_t count = row->values != NULL;
    for (const char *at = row->values; at && (at = strchr(at, ' ')); at++)
        count++;
    return count;
}

static bool fits(const OptionRow *row, const char *spelling, size_t length, const char *argument) {
    if (strncmp(argument, spelling, length) != 0)
        return false;
    bool is_long = spelling[1] == '-' && spelling[length - 1] != '=';
    return !argument[length] || (value_count(row) == 1 && (!is_long || strchr("= ", argument[length])));
}

// The value that shares a word with its option, or NULL. Build scripts write "-T cs_6_0" as one word.
static const char *joined_value(Match match, const char *argument) {
    const char *rest = argument + match.length;
    if (match.is_joined_only)
        return rest;
    if (*rest == '=')
        return rest + 1;
    rest += strspn(rest, " ");
    return *rest ? rest : NULL;
}

// The spellings, chained by their second character. A build looks up each word of each job.
static struct {
    struct {
        const OptionRow *row;
        const char *text;
        uint16_t length, next;
    } all[MOST_SPELLINGS];
    uint16_t first[UCHAR_MAX + 1]; // 0 ends a chain
} spellings;

static void index_spellings(void) {
    uint16_t count = 0, last[UCHAR_MAX + 1] = {0};
    for (const OptionRow *row = OPTION_TABLE; row->help; row++)
        for (const char *text = row->spellings; text && *text; text += strspn(text, " ")) {
            unsigned char second = text[1];
            count++;
            assert(count < MOST_SPELLINGS);
            spellings.all[count].row = row;
            spellings.all[count].text = text;
            text += spellings.all[count].length = (uint16_t)strcspn(text, " ");
            *(last[second] ? &spellings.all[last[second]].next : &spellings.first[second]) = count;
            last[second] = count;
        }
}

// The longest spelling wins, so that -WX is not -W with the value X.
static Match find_option(const char *argument) {
    static Once once = NEW_ONCE;
    do_once(&once, index_spellings);
    Match best = {0};
    for (uint16_t i = spellings.first[(unsigned char)argument[1]]; i; i = spellings.all[i].next) {
        const char *text = spellings.all[i].text;
        size_t length = spellings.all[i].length;
        if (length > best.length && fits(spellings.all[i].row, text, length, argument))
            best = (Match){spellings.all[i].row, length, text[length - 1] == '='};
    }
    return best;
}

// dxc's options may start with a slash, and so may the path of its input.
static const char *with_dash(Arena *arena, Scope scope, const char *argument) {
    if (scope != IN_DXC || argument[0] != '/' || file_status(argument, &(FileStatus){0}))
        return argument;
    const char *dashed = arena_printf(arena, "-%s", argument + 1);
    return find_option(dashed).row ? dashed : argument;
}

static const char *take_input(Arena *arena, Scope scope, const char *argument, Request *request) {
    Options *options = &request->options;
    if (scope == IN_LIBRARY)
        return arena_printf(arena, "'%s' is not an option", argument);
    if (options->input && scope == IN_RUN) {
        vec_push(arena, &request->run.more_inputs, argument);
        return NULL;
    }
    // dxc takes the last. Before it may stand a stray word of a build script, but not a file.
    if (options->input && (scope != IN_DXC || file_status(options->input, &(FileStatus){0})))
        return arena_printf(arena, "two inputs are given, '%s' and '%s'", options->input, argument);
    options->input = argument;
    return NULL;
}

// Those by which dxc too could compile the source again. The DXIL target adds the profile and the entry
// point, and the Vulkan target its own words too.
static void record_option(Arena *arena, Match match, const char *argument, const char *const *values,
                          Options *options) {
    static const char *const OTHERS[] = {"-t ", "-spirv", "-x",   "-E", "-T",   "-S",   "-P",
                                         "-g ", "--",     "-cl-", "-m", "-fvk", "-fspv"};
    const OptionRow *row = match.row;
    bool is_recorded = (row->scopes & IN_LIBRARY) && (row->scopes & IN_BUILD) && is_offered(row);
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        is_recorded &= strncmp(row->spellings, OTHERS[i], strlen(OTHERS[i])) != 0;
    bool is_for_vulkan = strncmp(row->spellings, "-fvk", strlen("-fvk")) == 0 ||
                         strncmp(row->spellings, "-fspv", strlen("-fspv")) == 0;
    if (!is_recorded && !is_for_vulkan)
        return;
    bool is_for_source = strlen(row->spellings) == strlen("-D") && strchr("DUI", row->spellings[1]);
    StringVec *words = is_for_vulkan   ? &options->vulkan_words
                       : is_for_source ? &options->source_words
                                       : &options->recorded_words;
    bool is_joined =
        strcmp(row->spellings, "-W") == 0 || (is_for_vulkan && argument[match.length - 1] == '=');
    vec_push(arena, words,
             arena_printf(arena, "%.*s%s", (int)match.length, argument, is_joined ? values[0] : ""));
    for (size_t i = 0; !is_joined && i < value_count(row); i++)
        vec_push(arena, words, values[i]);
}

const char *parse_options(Arena *arena, Scope scope, const char *const *arguments, size_t count,
                          Request *request) {
    for (size_t at = 0; at < count;) {
        const char *argument = with_dash(arena, scope, arguments[at++]), *problem;
        if (argument[0] != '-' || !argument[1]) {
            if (*argument && (problem = take_input(arena, scope, argument, request)))
                return problem;
            continue;
        }
        Match match = find_option(argument);
        if (!match.row)
            return arena_printf(arena, "unknown option '%s'", argument);
        if (!(match.row->scopes & scope))
            return arena_printf(arena, "the option '%s' does not apply here", argument);
        const char *joined = joined_value(match, argument);
        const char *values[MOST_VALUES] = {joined ? joined : argument};
        for (size_t i = 0; !joined && i < value_count(match.row); i++) {
            if (at == count)
                return arena_printf(arena, "'%s' needs %s", argument, match.row->values);
            values[i] = arguments[at++];
        }
        if ((problem = match.row->apply(arena, request, match.row, values))) {
            bool shows_value = match.row->values && !joined;
            return arena_printf(arena, "'%s%s%s': %s", argument, shows_value ? " " : "",
                                shows_value ? values[0] : "", problem);
        }
        record_option(arena, match, argument, values, &request->options);
    }
    return request->run.tries_all_wave_sizes && scope != IN_RUN ? "only kiln run takes '--wave-size all'"
                                                                : NULL;
}

OptionWords match_option(const char *const *arguments, size_t count) {
    Match match = arguments[0][0] == '-' ? find_option(arguments[0]) : (Match){0};
    if (!match.row || !match.row->values)
        return (OptionWords){match.row, 1};
    const char *joined = joined_value(match, arguments[0]);
    if (joined)
        return (OptionWords){match.row, 1, joined};
    size_t wanted = 1 + value_count(match.row);
    return (OptionWords){match.row, wanted < count ? wanted : count, count > 1 ? arguments[1] : NULL};
}

void describe_options(Arena *arena, Scope scope, Bytes *text) {
    const char *section = NULL;
    for (const OptionRow *row = OPTION_TABLE; row->help; row++) {
        if (!row->spellings)
            section = row->help;
        if (!row->spellings || !(row->scopes & scope) || !is_offered(row))
            continue;
        if (section)
            bytes_printf(arena, text, "\n%s:\n", section);
        section = NULL;
        bool is_joined = row->spellings[strlen(row->spellings) - 1] == '=';
        const char *usage =
            arena_printf(arena, "  %s%s%s", row->spellings, row->values && !is_joined ? " " : "",
                         row->values ? row->values : "");
        if (strlen(usage) >= HELP_COLUMN) {
            bytes_printf(arena, text, "%s\n", usage);
            usage = "";
        }
        bytes_printf(arena, text, "%-*s%s\n", HELP_COLUMN, usage, row->help);
    }
}
