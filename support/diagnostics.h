// Errors and warnings, collected as `file:line:column: error: message` with the line and a caret.
#pragma once

#include "support/sources.h"

// All zero means no place; a line of 0 means the whole file.
typedef struct Location {
    const char *file;
    uint32_t line, column;
} Location;

typedef enum Severity { SEVERITY_IGNORED, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostics {
    Arena *arena;
    Sources *sources;
    Bytes text;
    uint32_t error_count;
    bool is_internal_fault;         // an error is Kiln's own, not the input's
    bool hide_warnings;             // -w
    bool warnings_are_errors;       // -WX
    const StringVec *warning_flags; // what follows -W: "no-conversion", "error=conversion", ...
} Diagnostics;

void report_error(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
void report_note(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);

// `name` is the warning's name in -Wno-NAME.
void report_warning(Diagnostics *diagnostics, Location at, const char *name, const char *format, ...)
    PRINTF_LIKE(4, 5);

// A warning that -WX leaves alone; only -Werror=`name` makes an error of it.
void report_lenient_warning(Diagnostics *diagnostics, Location at, const char *name, const char *format, ...)
    PRINTF_LIKE(4, 5);
// A fault of Kiln's own: the program exits with status 3.
void report_fault(Diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2, 3);

// What the command line makes of the warning called `name`.
Severity warning_severity(const Diagnostics *diagnostics, const char *name);
Severity lenient_severity(const Diagnostics *diagnostics, const char *name); // as if without -WX

// The general form, for callers that settle the severity themselves. `name` may be NULL.
void report(Diagnostics *diagnostics, Severity severity, Location at, const char *name, const char *message);
