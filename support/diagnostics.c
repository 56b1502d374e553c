#include "support/diagnostics.h"

#include <string.h>

// Past these, more text helps nobody.
enum { MOST_ERRORS = 50, MOST_TEXT = 1 << 20, WIDEST_EXCERPT = 200 };

static const char *const SEVERITY_NAMES[] = {
    [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};

static const char *find_line(const SourceFile *file, uint32_t number) {
    const char *line = file->data, *end = file->data + file->size;
    for (; line < end && number > 1; line++)
        number -= *line == '\n' || (*line == '\r' && line[1] != '\n');
    return number == 1 ? line : NULL;
}

static void append_excerpt(Diagnostics *diagnostics, Location at) {
    const SourceFile *file = diagnostics->sources ? sources_find(diagnostics->sources, at.file) : NULL;
    const char *line = file ? find_line(file, at.line) : NULL;
    if (!line)
        return;
    size_t length = strcspn(line, "\r\n"), caret = at.column ? at.column - 1 : 0;
    if (caret > length)
        caret = length;
    size_t skipped = length > WIDEST_EXCERPT && caret > WIDEST_EXCERPT / 2 ? caret - WIDEST_EXCERPT / 2 : 0;
    size_t shown = length - skipped > WIDEST_EXCERPT ? WIDEST_EXCERPT : length - skipped;
    bytes_printf(diagnostics->arena, &diagnostics->text, "%.*s\n", (int)shown, line + skipped);
    for (size_t i = skipped; i < caret; i++) {
        bool continues_character = (line[i] & 0xc0) == 0x80;
        if (!continues_character)
            bytes_append_text(diagnostics->arena, &diagnostics->text, line[i] == '\t' ? "\t" : " ");
    }
    bytes_append_text(diagnostics->arena, &diagnostics->text, "^\n");
}

void report(Diagnostics *diagnostics, Severity severity, Location at, const char *name, const char *message) {
    Arena *arena = diagnostics->arena;
    Bytes *text = &diagnostics->text;
    bool is_error = severity == SEVERITY_ERROR;
    diagnostics->error_count += is_error;
    if (is_error && diagnostics->error_count == MOST_ERRORS + 1)
        bytes_append_text(arena, text, "kiln: too many errors; the rest are not shown\n");
    if (severity == SEVERITY_IGNORED || diagnostics->error_count > MOST_ERRORS ||
        (!is_error && text->count > MOST_TEXT))
        return;

    bytes_append_text(arena, text, at.file ? at.file : "kiln");
    if (at.file && at.line)
        bytes_printf(arena, text, ":%u:%u", at.line, at.column ? at.column : 1);
    bytes_printf(arena, text, ": %s: %s", SEVERITY_NAMES[severity], message);
    if (name && *name)
        bytes_printf(arena, text, " [-W%s]", name);
    bytes_append_text(arena, text, "\n");
    if (at.file && at.line)
        append_excerpt(diagnostics, at);
}

static bool flag_is(const char *flag, const char *prefix, const char *name) {
    return strncmp(flag, prefix, strlen(prefix)) == 0 && strcmp(flag + strlen(prefix), name) == 0;
}

Severity warning_severity(const Diagnostics *diagnostics, const char *name) {
    // As in dxc, a result that may be missing is an error until a flag names it.
    bool starts_as_error = name && strcmp(name, "return-type") == 0;
    bool is_shown = true, is_error = diagnostics->warnings_are_errors || starts_as_error;
    if (diagnostics->warning_flags && name) {
        vec_each(flag, diagnostics->warning_flags) {
            if (flag_is(*flag, "no-", name) || flag_is(*flag, "no-", "everything"))
                is_shown = false;
            else if (flag_is(*flag, "", name))
                is_shown = true;
            else if (flag_is(*flag, "error=", name))
                is_shown = is_error = true;
            else if (flag_is(*flag, "no-error=", name))
                is_error = false;
        }
    }
    if (!is_shown || diagnostics->hide_warnings)
        return SEVERITY_IGNORED;
    return is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
}

Severity lenient_severity(const Diagnostics *diagnostics, const char *name) {
    Diagnostics lenient = *diagnostics;
    lenient.warnings_are_errors = false;
    return warning_severity(&lenient, name);
}

void report_error(Diagnostics *diagnostics, Location at, const char *format, ...) {
    report(diagnostics, SEVERITY_ERROR, at, NULL, FORMAT_ARGUMENTS(diagnostics->arena, format));
}

void report_note(Diagnostics *diagnostics, Location at, const char *format, ...) {
    report(diagnostics, SEVERITY_NOTE, at, NULL, FORMAT_ARGUMENTS(diagnostics->arena, format));
}

void report_warning(Diagnostics *diagnostics, Location at, const char *name, const char *format, ...) {
    report(diagnostics, warning_severity(diagnostics, name), at, name,
           FORMAT_ARGUMENTS(diagnostics->arena, format));
}

void report_lenient_warning(Diagnostics *diagnostics, Location at, const char *name, const char *format,
                            ...) {
    report(diagnostics, lenient_severity(diagnostics, name), at, name,
           FORMAT_ARGUMENTS(diagnostics->arena, format));
}

void report_fault(Diagnostics *diagnostics, const char *format, ...) {
    diagnostics->is_internal_fault = true;
    report_error(diagnostics, (Location){0}, "internal fault: %s",
                 FORMAT_ARGUMENTS(diagnostics->arena, format));
}
