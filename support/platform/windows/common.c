#include "support/platform/windows/common.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

wchar_t *to_wide(Arena *arena, const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = arena_array(arena, wchar_t, length + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *to_utf8(Arena *arena, const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = arena_alloc(arena, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

char *path_to_utf8(Arena *arena, const wchar_t *path) {
    char *narrow = to_utf8(arena, path);
    for (char *at = narrow; (at = strchr(at, '\\'));)
        *at = '/';
    return narrow;
}

wchar_t *path_to_wide(Arena *arena, const char *path) {
    enum { LONGEST_FOLDER = MAX_PATH - 12 }; // Windows keeps room for a short file name
    wchar_t *wide = to_wide(arena, path);
    DWORD length = GetFullPathNameW(wide, 0, NULL, NULL);
    if (length < LONGEST_FOLDER)
        return wide;
    wchar_t *full = arena_array(arena, wchar_t, length + 1);
    GetFullPathNameW(wide, length, full, NULL);
    const char *text = to_utf8(arena, full);
    if (strncmp(text, "\\\\?\\", strlen("\\\\?\\")) == 0)
        return full;
    bool is_on_server = text[0] == '\\' && text[1] == '\\';
    return to_wide(arena, arena_printf(arena, "\\\\?\\%s%s", is_on_server ? "UNC" : "", text + is_on_server));
}

bool checked(bool has_succeeded) {
    if (has_succeeded)
        return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_PATHNAME: errno = ENOENT; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    case ERROR_ACCESS_DENIED: errno = EACCES; break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: errno = EBUSY; break;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS: errno = EEXIST; break;
    case ERROR_DIR_NOT_EMPTY: errno = ENOTEMPTY; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_WRITE_PROTECT: errno = EROFS; break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: errno = ENOMEM; break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: errno = EPIPE; break;
    default: errno = EIO;
    }
    return false;
}

// Backslashes are doubled only before a quote, which includes the closing one.
wchar_t *command_line_of(Arena *arena, const StringVec *words) {
    Bytes line = {0};
    vec_each(word, words) {
        bytes_append_text(arena, &line, line.count ? " \"" : "\"");
        for (const char *at = *word; *at; at++) {
            char after = at[strspn(at, "\\")];
            if (*at == '"' || (*at == '\\' && (after == '"' || !after)))
                bytes_append_text(arena, &line, "\\");
            bytes_append(arena, &line, at, 1);
        }
        bytes_append_text(arena, &line, "\"");
    }
    return to_wide(arena, line.items);
}
