#include "tools/common/ninja_deps.h"

#include "support/files.h"
#include "support/platform/file_system.h"

#include <string.h>

bool fits_ninja_depfile(const char *path) {
    return !strpbrk(path, UNFIT_FOR_NINJA_DEPFILE);
}

bool is_ignored_by_ninja(const char *path) {
    return strcasestr(path, "program files") || strcasestr(path, "microsoft visual studio");
}

// Ninja takes "link/.." for the folder that holds the link.
static const char *without_dots(Arena *arena, const char *path) {
    const char *folder = strstr(path, "/../") ? resolved_path(arena, path_folder(arena, path)) : NULL;
    return folder ? path_join(arena, folder, path_file_name(path)) : path;
}

Bytes ninja_dependency_lines(Diagnostics *diagnostics, const Sources *sources) {
    Bytes text = {0};
    vec_each(file, &sources->files) {
        const char *path = without_dots(diagnostics->arena, (*file)->path);
        if (is_ignored_by_ninja(path))
            report_error(diagnostics, (Location){.file = path},
                         "Ninja would not watch this file, since it is under " IGNORED_BY_NINJA
                         "; name its folder with -I");
        else if (strpbrk(path, "\r\n"))
            report_error(diagnostics, (Location){.file = path},
                         "Ninja cannot watch a path with a line break");
        else if (strcmp(path, "-") != 0)
            bytes_printf(diagnostics->arena, &text, "Note: including file: %s\n", path);
    }
    return text;
}
