#include "support/platform/file_system.h"

#include "support/platform/windows/common.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

const char FOLDER_SEPARATORS[] = "/\\";

size_t path_root_length(const char *path) {
    size_t drive = isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
    return drive + (path[drive] == '/' || path[drive] == '\\');
}

const char *working_folder(Arena *arena) {
    return resolved_path(arena, ".");
}

// Windows drops ".." before it follows any link.
const char *resolved_path(Arena *arena, const char *path) {
    const wchar_t *wide = to_wide(arena, path);
    DWORD length = GetFullPathNameW(wide, 0, NULL, NULL);
    wchar_t *full = arena_array(arena, wchar_t, length + 1);
    return checked(GetFullPathNameW(wide, length, full, NULL)) ? path_to_utf8(arena, full) : NULL;
}

// The backup flag lets it open a folder.
static FileHandle open_path(const char *path, DWORD access, DWORD creation) {
    Arena scratch = {0};
    HANDLE file = CreateFileW(path_to_wide(&scratch, path), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, creation,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    checked(file != INVALID_HANDLE_VALUE);
    arena_free(&scratch);
    return (FileHandle)file;
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

bool open_file_status(FileHandle file, FileStatus *status) {
    static const uint64_t SPREAD = 0x9e3779b97f4a7c15, UNIX_EPOCH = 116444736000000000,
                          NANOSECONDS_IN_A_TICK = 100;
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType((HANDLE)file) != FILE_TYPE_DISK) {
        *status = (FileStatus){FILE_STREAM, .identity = 1};
        return true;
    }
    if (!checked(GetFileInformationByHandle((HANDLE)file, &found)))
        return false;
    uint64_t identity =
        join_halves(found.nFileIndexHigh, found.nFileIndexLow) + (found.dwVolumeSerialNumber + 1ULL) * SPREAD;
    uint64_t ticks = join_halves(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime);
    *status = (FileStatus){found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
                           join_halves(found.nFileSizeHigh, found.nFileSizeLow),
                           (ticks - UNIX_EPOCH) * NANOSECONDS_IN_A_TICK, identity ? identity : 1};
    return true;
}

bool file_status(const char *path, FileStatus *status) {
    FileHandle file = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    bool is_known = file != NO_FILE && open_file_status(file, status);
    close_file(file);
    return is_known;
}

StringVec list_folder(Arena *arena, const char *path) {
    StringVec names = {0};
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(path_to_wide(arena, arena_printf(arena, "%s/*", path)), &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return names;
    do {
        const char *name = to_utf8(arena, entry.cFileName);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            vec_push(arena, &names, name);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return names;
}

bool make_folder(const char *path) {
    Arena scratch = {0};
    bool is_made = checked(CreateDirectoryW(path_to_wide(&scratch, path), NULL));
    arena_free(&scratch);
    return is_made || errno == EEXIST ||
           (errno == EACCES && file_status(path, &(FileStatus){0})); // a drive's root
}

void touch_file(const char *path) {
    FileHandle file = open_path(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    if (file != NO_FILE)
        SetFileTime((HANDLE)file, NULL, NULL, &now);
    close_file(file);
}

bool remove_file(const char *path) {
    Arena scratch = {0};
    const wchar_t *wide = path_to_wide(&scratch, path);
    bool is_removed = checked(DeleteFileW(wide) || RemoveDirectoryW(wide));
    arena_free(&scratch);
    return is_removed;
}

static bool write_and_close(FileHandle file, const void *data, size_t size) {
    bool is_written = file != NO_FILE && write_all(file, data, size);
    close_file(file);
    return is_written;
}

// A virus scanner or an indexer holds a new file for a moment.
static bool move_over(Arena *arena, const char *from, const char *to) {
    enum { MOST_ATTEMPTS = 20, PAUSE_MILLISECONDS = 25 };
    const wchar_t *source = path_to_wide(arena, from), *target = path_to_wide(arena, to);
    for (int attempt = 1; !checked(MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING)); attempt++) {
        if (attempt == MOST_ATTEMPTS || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(PAUSE_MILLISECONDS);
    }
    return true;
}

bool replace_file(Arena *arena, const char *path, const void *data, size_t size) {
    FileStatus status = {FILE_REGULAR};
    file_status(path, &status);
    if (status.kind == FILE_STREAM)
        return write_and_close(open_path(path, GENERIC_WRITE, OPEN_EXISTING), data, size);
    if (status.kind == FILE_FOLDER) {
        errno = EISDIR;
        return false;
    }
    const char *temporary = arena_printf(arena, "%s.%lu.kiln-tmp", path, GetCurrentThreadId());
    if (write_and_close(open_path(temporary, GENERIC_WRITE, CREATE_ALWAYS), data, size) &&
        move_over(arena, temporary, path))
        return true;
    int reason = errno;
    remove_file(temporary);
    errno = reason;
    return false;
}

FileHandle standard_stream(StandardStream stream) {
    static const DWORD NAMES[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return (FileHandle)GetStdHandle(NAMES[stream]);
}

FileHandle open_to_read(const char *path) {
    FileHandle file = open_path(path, GENERIC_READ, OPEN_EXISTING);
    FileStatus status;
    if (file == NO_FILE || !open_file_status(file, &status) || status.kind != FILE_FOLDER)
        return file;
    close_file(file);
    errno = EISDIR;
    return NO_FILE;
}

FileHandle open_to_append(const char *path) {
    return open_path(path, FILE_APPEND_DATA | SYNCHRONIZE, OPEN_EXISTING);
}

bool is_terminal(FileHandle file) {
    DWORD mode;
    return GetConsoleMode((HANDLE)file, &mode) &&
           SetConsoleMode((HANDLE)file, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static DWORD one_step(size_t size) {
    return size < INT_MAX ? (DWORD)size : INT_MAX;
}

ptrdiff_t read_some(FileHandle file, void *data, size_t most) {
    DWORD got = 0;
    return checked(ReadFile((HANDLE)file, data, one_step(most), &got, NULL)) || errno == EPIPE
               ? (ptrdiff_t)got
               : -1;
}

bool write_all(FileHandle file, const void *data, size_t size) {
    DWORD written = 0;
    for (size_t done = 0; done < size; done += written)
        if (!checked(
                WriteFile((HANDLE)file, (const char *)data + done, one_step(size - done), &written, NULL)))
            return false;
    return true;
}

void close_file(FileHandle file) {
    if (file != NO_FILE)
        CloseHandle((HANDLE)file);
}

// Only files can be locked.
FileHandle lock_folder(Arena *arena, const char *path) {
    FileHandle file = open_path(arena_printf(arena, "%s/.kiln-lock", path), GENERIC_WRITE, OPEN_ALWAYS);
    if (file != NO_FILE)
        LockFileEx((HANDLE)file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0});
    return file;
}
